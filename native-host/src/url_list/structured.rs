//! JSON, sitemaps, feeds and exported bookmarks, as tables.

use roxmltree::Node;
use scraper::Html;
use serde_json::Value;

use super::table::Table;

/// A record's number, and its named fields.
type Record = (usize, Vec<(String, String)>);

/// None if it is none of them.
pub fn table(text: &str) -> Result<Option<Table>, String> {
    let start = text.trim_start().chars().take(20).collect::<String>().to_lowercase();
    let begins = |marks: &[&str]| marks.iter().any(|mark| start.starts_with(mark));
    Ok(if begins(&["<!doctype", "<html"]) {
        Some(of("link", &anchors(text)))
    } else if begins(&["<?xml", "<urlset", "<sitemapindex", "<rss", "<feed"]) {
        Some(of("entry", &entries(text.trim_start())?))
    } else if begins(&["[", "{"]) {
        // A Markdown link begins so too.
        let values = serde_json::Deserializer::from_str(text)
            .into_iter()
            .collect::<Result<Vec<Value>, _>>()
            .ok();
        values.map(|values| {
            of(
                "item",
                &Vec::from_iter(
                    (1..).zip(values.iter().flat_map(|value| items(value, values.len() == 1))),
                ),
            )
        })
    } else {
        None
    })
}

fn of(unit: &str, records: &[Record]) -> Table {
    let mut headings: Vec<String> = Vec::new();
    for (name, _) in records.iter().flat_map(|(_, fields)| fields) {
        headings.extend((headings.len() < 200 && !headings.contains(name)).then(|| name.clone()));
    }
    let cell = |fields: &[(String, String)], heading: &String| {
        fields
            .iter()
            .find(|(name, _)| name == heading)
            .map(|(_, value)| value.trim().to_owned())
            .unwrap_or_default()
    };
    let rows = records.iter().map(|(number, fields)| {
        (*number, headings.iter().map(|heading| cell(fields, heading)).collect())
    });
    Table { unit: unit.to_owned(), rows: [(0, headings.clone())].into_iter().chain(rows).collect() }
}

/// An object is an item if it has a URL of its own, or nothing inside. The outermost may be only a wrapper.
fn items(value: &Value, is_outermost: bool) -> Vec<Vec<(String, String)>> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let is_nested = |value: &&Value| value.is_array() || value.is_object();
    match value {
        Value::Array(all) => all.iter().flat_map(|one| items(one, false)).collect(),
        Value::Object(fields) => {
            let inner: Vec<_> = fields
                .values()
                .filter(is_nested)
                .filter(|one| one.to_string().contains("://"))
                .collect();
            let has_url =
                fields.values().filter_map(Value::as_str).any(|text| text.contains("://"));
            if !inner.is_empty() && (is_outermost || !has_url) {
                return inner.into_iter().flat_map(|one| items(one, false)).collect();
            }
            vec![
                fields
                    .iter()
                    .filter(|(_, value)| !value.is_null())
                    .map(|(name, value)| (name.clone(), text(value)))
                    .collect(),
            ]
        }
        other => vec![vec![("url".to_owned(), text(other))]],
    }
}

fn entries(text: &str) -> Result<Vec<Record>, String> {
    let document = roxmltree::Document::parse(text)
        .map_err(|error| format!("it is not well-formed XML: {error}"))?;
    if document.root_element().has_tag_name("sitemapindex") {
        return Err("it is an index of sitemaps, and names no page; download those that it lists, and give them".to_owned());
    }
    let field = |child: Node| match child.tag_name().name() {
        "loc" | "link" if child.attribute("rel").is_none_or(|relation| relation == "alternate") => {
            Some((
                "url".to_owned(),
                child
                    .attribute("href")
                    .filter(|_| child.attribute("hreflang").is_none())
                    .or(child.text())?
                    .to_owned(),
            ))
        }
        name @ ("title" | "lastmod" | "pubDate" | "updated") => {
            Some((name.to_owned(), child.text()?.to_owned()))
        }
        _ => None,
    };
    let entries = document.descendants().filter(|node| {
        node.has_children() && ["url", "item", "entry"].contains(&node.tag_name().name())
    });
    Ok((1..).zip(entries.map(|entry| entry.children().filter_map(field).collect())).collect())
}

fn anchors(text: &str) -> Vec<Record> {
    let page = Html::parse_document(text);
    let anchors =
        page.root_element().descendent_elements().filter(|element| element.value().name() == "a");
    let fields = anchors.filter_map(|anchor| {
        Some(vec![
            ("url".to_owned(), anchor.attr("href")?.to_owned()),
            ("title".to_owned(), anchor.text().collect()),
        ])
    });
    (1..).zip(fields).collect()
}
