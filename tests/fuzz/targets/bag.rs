//! A bundle's files in the hands of a forger, who makes hashes and signatures fit them again.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use waybill_shared::digest::Sha256;
use waybill_shared::merkle::{self, Tree};
use waybill_shared::record::{BundleIndex, Contents, Seal, sentence_lengths};
use waybill_system::keys::SigningKey;
use waybill_verifier::derive::Method;
use waybill_verifier::sentences::SentenceTree;
use waybill_verifier::signature::Namespace;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

pub const INDEX: &str = "data/index.json";
pub const CLAIMS: &str = "data/claims.jsonl";
const SEAL: &str = "data/seal.json";
const MANIFEST: &str = "manifest-sha256.txt";
const TAG_MANIFEST: &str = "tagmanifest-sha256.txt";

/// By their names within the bag.
#[derive(Clone, PartialEq)]
pub struct Bag(pub BTreeMap<String, Vec<u8>>);

impl Bag {
    pub fn unzip(zip: &[u8]) -> Self {
        let mut archive = ZipArchive::new(Cursor::new(zip)).unwrap();
        let files = (0..archive.len()).map(|index| {
            let (mut file, mut content) = (archive.by_index(index).unwrap(), Vec::new());
            file.read_to_end(&mut content).unwrap();
            let name = String::from_utf8_lossy(file.name_raw());
            (name.split_once('/').unwrap().1.to_owned(), content)
        });
        Self(files.collect())
    }

    pub fn zip(&self) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for (name, content) in &self.0 {
            // The writer refuses a few names.
            if zip.start_file(format!("bag/{name}"), stored).is_ok() {
                zip.write_all(content).unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }

    pub fn json<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(self.0.get(name)?).ok()
    }

    pub fn lines(&self, name: &str) -> Vec<&[u8]> {
        let lines = self.0.get(name).into_iter().flat_map(|it| it.split(|byte| *byte == b'\n'));
        lines.filter(|line| !line.is_empty()).collect()
    }

    /// Writes the manifests anew, and signs them.
    pub fn list(&mut self, key: &SigningKey) {
        for (manifest, is_payload) in [(MANIFEST, true), (TAG_MANIFEST, false)] {
            let listed = self.0.iter().filter(|(name, _)| {
                name.starts_with("data/") == is_payload && !name.starts_with(TAG_MANIFEST)
            });
            let lines = listed.map(|(name, content)| format!("{}  {name}\n", Sha256::of(content)));
            self.0.insert(manifest.into(), lines.collect::<String>().into());
        }
        self.sign(key, Namespace::Bundle, TAG_MANIFEST);
    }

    /// Commits to the records as they now are, as far as they can be read. With `derive`, what was
    /// made from a changed file is made again.
    pub fn seal(&mut self, key: &SigningKey, derive: bool) -> Option<()> {
        self.0.retain(|name, _| !name.starts_with("time/"));
        let mut index: BundleIndex = self.json(INDEX)?;
        let mut leaves = Vec::new();
        for entry in &index.captures {
            let folder = format!("data/captures/{}/", entry.folder);
            self.fit_capture(&folder, derive);
            leaves
                .push(merkle::leaf(&entry.salt, &[self.0.get(&format!("{folder}capture.json"))?]));
        }
        let captures = Tree::from_iter(leaves);
        for (position, entry) in index.captures.iter_mut().enumerate() {
            (entry.index, entry.path) = (position as u64, captures.path(position));
        }
        index.claim_salts.resize(self.lines(CLAIMS).len(), *index.claim_salts.first()?);
        let claims = self.lines(CLAIMS).into_iter().zip(&index.claim_salts);
        let claims = Tree::from_iter(claims.map(|(line, salt)| merkle::leaf(salt, &[line])));
        let mut seal: Seal = self.json(SEAL)?;
        (seal.captures, seal.claims) = (captures.head(), claims.head());
        seal.root = Seal::root_of(seal.format, &seal.captures, &seal.claims);
        self.put(INDEX, &json!(index));
        self.put(SEAL, &json!(seal));
        self.sign(key, Namespace::Seal, SEAL);
        Some(())
    }

    fn fit_capture(&mut self, folder: &str, derive: bool) -> Option<()> {
        let file = |name: &str| format!("{folder}{name}");
        let mut contents: Contents = self.json(&file("contents.json"))?;
        let mut record: Value = self.json(&file("capture.json")).filter(Value::is_object)?;
        for artifact in &mut contents.artifacts {
            if let Some(recipe) = &mut artifact.derived
                && let Some(source) = self.source(folder, &recipe.from)
                && recipe.sha256 != Sha256::of(source)
            {
                recipe.sha256 = Sha256::of(source);
                if let Some(method) = Method::named(&recipe.method).filter(|_| derive) {
                    self.0.insert(file(&artifact.name), method.apply(source).content);
                }
            }
            let Some(content) = self.0.get(&file(&artifact.name)) else { continue };
            if artifact.name == "text.txt" && artifact.sha256 != Sha256::of(content) {
                let text = String::from_utf8_lossy(content);
                contents.sentence_lengths = sentence_lengths(&text, &[]);
                let tree = SentenceTree::new(&text, contents.seed, &contents.sentence_lengths);
                record["sentences"] = json!(tree.expect("its own sentences cover a text").head());
            }
            (artifact.sha256, artifact.bytes) = (Sha256::of(content), content.len() as u64);
        }
        self.put(&file("contents.json"), &json!(contents));
        record["contents"] = json!(Sha256::of(&self.0[&file("contents.json")]));
        self.put(&file("capture.json"), &record);
        Some(())
    }

    fn source(&self, folder: &str, name: &str) -> Option<&Vec<u8>> {
        let elsewhere = || self.0.iter().find(|(path, _)| path.ends_with(name)).map(|(_, it)| it);
        self.0.get(&format!("{folder}{name}")).or_else(elsewhere)
    }

    fn sign(&mut self, key: &SigningKey, namespace: Namespace, name: &str) {
        let signature = key.sign(namespace, &self.0[name]).unwrap();
        self.0.insert(format!("{name}.sig"), signature.into());
    }

    fn put(&mut self, name: &str, value: &Value) {
        self.0.insert(name.to_owned(), value.to_string().into());
    }
}
