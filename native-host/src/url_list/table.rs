//! From rows to entries: which column has the URLs, and what to say of the rows that have none.

use std::collections::HashMap;

use waybill_shared::net::redact;
use waybill_shared::text::shorten;

use super::{Entry, List, cell};

/// The words of a heading over URLs. Those of the second kind are often a publisher's home page.
const HEADINGS: [&[&str]; 2] = [
    &["url", "urls", "uri", "link", "links", "href", "permalink"],
    &["address", "website", "page", "source"],
];

/// More lines than this with only words, as an article has, get one remark between them.
const MAX_WORDY: usize = 5;

/// Its number, and its cells.
pub type Row = (usize, Vec<String>);

pub struct Table {
    /// What a row's number counts.
    pub unit: String,
    pub rows: Vec<Row>,
}

pub fn gather(tables: Vec<Table>, column: Option<&str>) -> Result<List, String> {
    let (mut list, mut seen, count) = (List::default(), HashMap::new(), tables.len());
    for Table { unit, mut rows } in tables {
        rows.retain(is_filled);
        if count > 1 && !rows.iter().any(has_url) {
            list.remarks.extend(
                rows.first()
                    .map(|(number, _)| format!("{unit} {number} and those after it have no URL")),
            );
            continue;
        }
        let first = rows.iter().position(|row| has_url(row) && !is_comment(row)).unwrap_or(0);
        let headings = rows[..first]
            .iter()
            .rfind(|row| !is_comment(row) && !row.1.concat().contains("://"))
            .map_or(&[][..], |(_, cells)| cells);
        let (column, rivals) = choose_column(headings, &rows[first..], column)?;
        let heading = |index: usize| {
            headings
                .get(index)
                .filter(|text| !text.is_empty())
                .cloned()
                .unwrap_or_else(|| format!("column {}", index + 1))
        };
        list.remarks.extend(rivals.iter().map(|rival| {
            format!(
                "has URLs under {:?} too; those under {:?} were taken, and --column chooses others",
                heading(*rival),
                heading(column)
            )
        }));
        let is_prose = |row: &&Row| {
            row.1.len() == 1 && !is_address(&row.1[0]) && !has_url(row) && !is_comment(row)
        };
        let mut prose = Vec::from_iter(rows[first..].iter().filter(is_prose).map(|row| row.0));
        if prose.len() > MAX_WORDY {
            let numbers = Vec::from_iter(prose.iter().map(ToString::to_string)).join(", ");
            list.remarks.push(format!("{unit}s {numbers} skipped: they have no URL"));
            list.skipped += prose.len();
        } else {
            prose.clear();
        }
        for (position, row @ (number, cells)) in rows.iter().enumerate() {
            let text = if is_comment(row) {
                &cells[0]
            } else {
                cells.get(column).map_or("", String::as_str)
            };
            let mut remark = |what: &str, why: &str| {
                list.remarks.push(format!(
                    "{unit} {number}{what}: {:?}: {why}",
                    shorten(&redact(text), 100)
                ))
            };
            if cells.iter().any(|cell| {
                cell.lines().skip(1).any(|line| line.trim_start_matches('"').starts_with("http"))
            }) {
                remark(
                    "",
                    "a quoted cell runs on over lines with URLs; is its closing quote missing?",
                );
            }
            let found = match cell::find(text) {
                _ if prose.binary_search(number).is_ok() => continue,
                _ if !is_address(text) && (position < first || is_comment(row)) => continue,
                _ if is_comment(row) => Err("it is a comment".to_owned()),
                found => found,
            };
            let cell::Found { urls, doubt } = match found {
                Ok(found) => found,
                Err(why) => {
                    remark(" skipped", &why);
                    list.skipped += 1;
                    continue;
                }
            };
            if text.contains(char::REPLACEMENT_CHARACTER)
                && urls.iter().any(|url| url.as_str().contains("%EF%BF%BD"))
            {
                return Err(format!(
                    "the URL in {unit} {number} is not UTF-8; save the file as UTF-8, or name its encoding, like --encoding windows-1252"
                ));
            }
            let others = cells
                .iter()
                .enumerate()
                .filter(|(index, cell)| *index != column && !cell.is_empty());
            let columns: Vec<_> =
                others.map(|(index, cell)| (heading(index), cell.clone())).collect();
            let is_garbled =
                columns.iter().any(|(_, cell)| cell.contains(char::REPLACEMENT_CHARACTER));
            doubt
                .into_iter()
                .chain(is_garbled.then_some(
                    "letters in its other cells are not UTF-8, and are lost; --encoding reads them",
                ))
                .for_each(|why| remark("", why));
            for url in urls {
                match seen.get(url.as_str()).map(|index: &usize| &list.entries[*index]) {
                    Some(earlier) => {
                        if earlier.columns != columns {
                            remark(
                                "",
                                "an earlier row has that URL, and only its other cells are kept",
                            );
                        }
                        list.repeated += 1;
                    }
                    None => {
                        seen.insert(url.as_str().to_owned(), list.entries.len());
                        list.entries.push(Entry { url, columns: columns.clone() });
                    }
                }
            }
        }
    }
    Ok(list)
}

/// And the others that hold URLs.
fn choose_column(
    headings: &[String],
    data: &[Row],
    wanted: Option<&str>,
) -> Result<(usize, Vec<usize>), String> {
    if let Some(wanted) = wanted {
        let named = headings.iter().position(|it| it.to_lowercase() == wanted.to_lowercase());
        let numbered = wanted.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        return Ok((
            named.or(numbered).ok_or_else(|| format!("it has no column {wanted:?}"))?,
            Vec::new(),
        ));
    }
    let width = data.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
    let counts = |is_url: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..width).map(|column| {
            data.iter().filter_map(|row| row.1.get(column)).filter(|cell| is_url(cell)).count()
        }))
    };
    let fullest = |counts: &[usize]| {
        Vec::from_iter(
            (0..width).filter(|column| counts.iter().all(|other| 2 * counts[*column] > *other)),
        )
    };
    let (any, whole) = (
        counts(&|cell| cell::find(cell).is_ok()),
        counts(&|cell| cell.contains("://") && cell::find(cell).is_ok()),
    );
    let named = url_headings(headings).into_iter().map(|group| {
        Vec::from_iter(group.into_iter().filter(|column| fullest(&any).contains(column)))
    });
    let candidates = named
        .chain([fullest(&whole), fullest(&any)])
        .find(|group| !group.is_empty())
        .unwrap_or_default();
    match candidates[..] {
        [one, other, ..] => Err(format!(
            "columns {} and {} both hold URLs; choose with --column",
            one + 1,
            other + 1
        )),
        [column] => {
            Ok((column, (0..width).filter(|other| *other != column && whole[*other] > 0).collect()))
        }
        [] => Ok((0, Vec::new())),
    }
}

/// The columns whose headings say that they hold URLs, in groups, from those that say it most plainly.
pub fn url_headings(headings: &[String]) -> Vec<Vec<usize>> {
    let having = |test: &dyn Fn(&str) -> bool| {
        Vec::from_iter((0..headings.len()).filter(|column| test(&headings[*column].to_lowercase())))
    };
    let groups = HEADINGS.iter().flat_map(|words| {
        let within = having(&|heading| {
            !heading.contains("://")
                && heading.split(|c: char| !c.is_alphabetic()).any(|word| {
                    words.contains(&word) || (words.contains(&"url") && word.ends_with("url"))
                })
        });
        words.iter().map(move |word| having(&|heading| heading == *word)).chain([within])
    });
    groups.filter(|group| !group.is_empty()).collect()
}

/// Whether it was probably meant as one.
fn is_address(text: &str) -> bool {
    text.contains("://") || (!text.contains(' ') && text.trim_end_matches('.').contains('.'))
}

pub fn has_url((_, cells): &Row) -> bool {
    cells.iter().any(|cell| cell::find(cell).is_ok())
}

pub fn is_comment((_, cells): &Row) -> bool {
    cells.first().is_some_and(|first| {
        first.starts_with("//")
            || (first.starts_with('#')
                && !cell::is_markdown(first)
                && first.trim_start_matches('#').starts_with([' ', 'h']))
    })
}

/// Not blank, and not a rule, like that under a Markdown table's headings.
pub fn is_filled((_, cells): &Row) -> bool {
    cells.iter().any(|cell| !cell.trim_matches(['-', ':', '=', '|', '`', ' ']).is_empty())
}
