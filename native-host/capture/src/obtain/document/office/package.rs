//! The zip around a document, whose parts find each other by relationships.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use percent_encoding::percent_decode_str;
use waybill_shared::text::{printable, shorten, single_spaced};
use zip::ZipArchive;

use super::xml::{self, DAMAGED, Element};

/// Of all the XML that is unpacked, whatever sizes the zip claims.
const MAX_UNPACKED: u64 = 256 << 20;

pub(super) struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// By names in small letters, since their case does not count.
    entries: HashMap<String, usize>,
    left: u64,
}

/// The parts that one part refers to.
pub(super) struct Links(Vec<Link>);

struct Link {
    id: String,
    /// The last word of its type.
    kind: String,
    path: String,
    /// As it is written, which for a hyperlink is its address.
    target: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, &'static str> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|_| DAMAGED)?;
        let names = zip.file_names().enumerate();
        let entries =
            names.filter_map(|(index, name)| Some((resolve("", &name.ok()?), index))).collect();
        Ok(Self { zip, entries, left: MAX_UNPACKED })
    }

    /// The path of the document or the workbook.
    pub fn main(&mut self) -> Result<String, &'static str> {
        self.links("")?.of_kind("officeDocument").next().map(str::to_owned).ok_or(DAMAGED)
    }

    pub fn read(&mut self, path: &str) -> Result<String, &'static str> {
        self.read_optional(Some(path))?.ok_or(DAMAGED)
    }

    pub fn read_optional(&mut self, path: Option<&str>) -> Result<Option<String>, &'static str> {
        let Some(&index) = path.and_then(|path| self.entries.get(path)) else { return Ok(None) };
        let (entry, mut bytes) = (self.zip.by_index(index).map_err(|_| DAMAGED)?, Vec::new());
        let length = entry.take(self.left + 1).read_to_end(&mut bytes).map_err(|_| DAMAGED)?;
        self.left =
            self.left.checked_sub(length as u64).ok_or("it unpacks to more than 256 MiB")?;
        Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    /// The first part of a kind among `links`.
    pub fn linked(&mut self, links: &Links, kind: &str) -> Result<Option<String>, &'static str> {
        self.read_optional(links.of_kind(kind).next())
    }

    pub fn links(&mut self, part: &str) -> Result<Links, &'static str> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let source = self.read_optional(Some(&resolve(folder, &format!("_rels/{name}.rels"))))?;
        let tree = xml::parse_optional(source.as_deref())?;
        let links = tree.root_element().all("Relationship").filter_map(|link| {
            Some(Link {
                id: link.get("Id")?.to_owned(),
                kind: link.get("Type")?.rsplit('/').next()?.to_owned(),
                path: resolve(folder, link.get("Target")?),
                target: link.get("Target")?.to_owned(),
            })
        });
        Ok(Links(links.collect()))
    }

    /// Empty if it has none, or its properties are damaged.
    pub fn title(&mut self) -> String {
        let source = self.links("").and_then(|links| self.linked(&links, "core-properties"));
        let source = source.ok().flatten().unwrap_or_default();
        let tree = xml::parse(&source).ok();
        let title = tree.as_ref().and_then(|tree| tree.root_element().child("title")?.text());
        let title = printable(title.unwrap_or_default());
        shorten(&single_spaced(&title), 300)
    }
}

impl Links {
    pub fn path(&self, id: &str) -> Option<&str> {
        self.0.iter().find(|link| link.id == id).map(|link| link.path.as_str())
    }

    pub fn target(&self, id: &str) -> Option<&str> {
        self.0.iter().find(|link| link.id == id).map(|link| link.target.as_str())
    }

    pub fn of_kind(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |link| link.kind == kind).map(|link| link.path.as_str())
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let target = percent_decode_str(target).decode_utf8_lossy().to_lowercase();
    let folder = if target.starts_with(['/', '\\']) { "" } else { folder };
    let mut path = Vec::new();
    for segment in folder.split('/').chain(target.split(['/', '\\'])) {
        match segment {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(segment),
        }
    }
    path.join("/")
}

/// A package with a main part, and beside it parts whose ids and kinds are their names.
#[cfg(test)]
pub(super) fn packed(main: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    use std::io::Write;

    let links = |names: &[&str]| {
        let link = |name: &&str| {
            format!(r#"<Relationship Id="{name}" Type="a/{name}" Target="/a/{name}"/>"#)
        };
        format!("<Relationships>{}</Relationships>", names.iter().map(link).collect::<String>())
    };
    let names: Vec<_> = parts.iter().map(|(name, _)| *name).collect();
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, content: &str| {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    };
    add("_rels/.rels", &links(&["officeDocument", "core-properties"]));
    for (name, content) in parts.iter().chain([&("officeDocument", main)]) {
        add(&format!("a/{name}"), content);
        add(&format!("a/_rels/{name}.rels"), &links(&names));
    }
    zip.finish().unwrap().into_inner()
}

#[cfg(test)]
mod tests {
    use super::super::{docx, xlsx};
    use super::*;

    #[test]
    fn a_damaged_file_is_refused() {
        let whole = packed("<document><body/></document>", &[]);
        let entities = packed(r#"<!DOCTYPE a [<!ENTITY b "c">]><document><body/></document>"#, &[]);
        for bytes in
            [&whole[..whole.len() / 2], &packed("<a>", &[]), &packed("<a/>", &[]), &entities]
        {
            assert_eq!(docx::read(bytes).err(), Some(DAMAGED));
            assert_eq!(xlsx::read(bytes).err(), Some(DAMAGED));
        }
    }

    #[test]
    fn unpacking_stops_at_a_limit_however_often_one_part_is_named() {
        let bytes = packed(&" ".repeat(1 << 20), &[]);
        let mut package = Package::open(&bytes).unwrap();
        let refusal = (0..300).find_map(|_| package.read("a/officedocument").err());
        assert_eq!(refusal, Some("it unpacks to more than 256 MiB"));
    }
}
