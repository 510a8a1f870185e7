//! A table's rows and a reference's entries, each of which is about the one thing that it names.

use std::collections::HashSet;
use std::ops::Range;

use waybill_shared::gate::Index;

use super::terms;

pub struct List(Vec<Entry>);

struct Entry {
    /// In lower case.
    name: String,
    keys: Vec<String>,
    sentences: Vec<usize>,
}

impl List {
    /// One for each table, and one of all entries that are called like something in code.
    pub fn all(index: &Index, sentences: &[Range<usize>]) -> Vec<Self> {
        let text = index.text();
        let first_cell = |sentence: &Range<usize>| Some(text[sentence.clone()].split_once('\t')?.0);
        let cells: Vec<_> = sentences.iter().map(first_cell).enumerate().collect();
        let tables = cells.chunk_by(|one, next| one.1.is_some() && next.1.is_some());
        // The first row heads the others.
        let tables = tables.filter(|rows| rows.len() > 2).map(|rows| Self::of(&rows[1..]));
        let entry = |sentence: &Range<usize>| {
            text[index.entry(sentence)?].split(' ').rfind(|word| is_code(word))
        };
        let entries: Vec<_> = sentences.iter().map(entry).enumerate().collect();
        tables.chain([Self::of(&entries)]).collect()
    }

    /// If a statement names some entries: the sentences of those that have nothing else of it in their name.
    pub fn beside(&self, statement: &str) -> Vec<usize> {
        let (said, statement): (HashSet<_>, _) =
            (terms::keys(statement).collect(), statement.to_lowercase());
        let (named, others): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|entry| entry.is_named(&statement));
        let taken: HashSet<_> = named.iter().flat_map(|entry| &entry.keys).collect();
        let is_beside = |entry: &&Entry| {
            !named.is_empty()
                && entry.keys.iter().all(|key| taken.contains(key) || !said.contains(key))
        };
        others
            .into_iter()
            .filter(is_beside)
            .flat_map(|entry| entry.sentences.iter().copied())
            .collect()
    }

    fn of(named: &[(usize, Option<&str>)]) -> Self {
        let entry = |run: &[(usize, Option<&str>)]| {
            let name = run[0].1.filter(|name| name.contains(char::is_alphabetic))?;
            Some(Entry {
                name: name.trim().trim_start_matches('@').to_lowercase(),
                keys: terms::keys(name).collect(),
                sentences: run.iter().map(|(sentence, _)| *sentence).collect(),
            })
        };
        Self(named.chunk_by(|one, next| one.1 == next.1).filter_map(entry).collect())
    }
}

impl Entry {
    /// A function may go without its module.
    fn is_named(&self, statement: &str) -> bool {
        let is_inner = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
        let short = self.name.rsplit('.').next().filter(|short| is_code(short));
        let mut found =
            short.into_iter().chain([&*self.name]).flat_map(|name| statement.match_indices(name));
        found.any(|(at, name)| {
            let after = &statement[at + name.len()..];
            !statement[..at].ends_with(is_inner)
                && !after.strip_prefix('.').unwrap_or(after).starts_with(is_inner)
        })
    }
}

fn is_code(word: &str) -> bool {
    word.starts_with('-') || word.trim_end_matches('.').contains(['.', '_'])
}
