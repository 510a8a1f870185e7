//! A page, or the quoted part of one, ready for any number of statements.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use waybill_shared::gate::Index;

use super::language::Language;
use super::lists::List;
use super::terms;
use crate::{Embedder, Embedding};

/// Only so many sentences of a page are searched by their meaning.
pub(super) const MAX_EMBEDDED: usize = 1500;

pub struct Source {
    index: Arc<Index>,
    pub(super) title: String,
    pub(super) sentences: Vec<Range<usize>>,
    /// All of it is to be read, whether or not it has a statement's words.
    pub(super) is_quoted: bool,
    pub(super) language: Option<Language>,
    /// For each key, the sentences that have it. `false` if only their topic does.
    postings: HashMap<String, Vec<(usize, bool)>>,
    in_title: HashSet<String>,
    lists: Vec<List>,
    meanings: OnceCell<Vec<Embedding>>,
}

impl Source {
    pub fn page(index: Arc<Index>, title: &str) -> Self {
        let sentences = index.sentences();
        Self::new(index, title, sentences, false)
    }

    /// The sentences that `parts` are in.
    pub fn quoted(index: Arc<Index>, title: &str, parts: &[Range<usize>]) -> Self {
        let sentences = index.sentences_of(parts);
        Self::new(index, title, sentences, true)
    }

    pub fn index(&self) -> &Index {
        &self.index
    }

    fn new(index: Arc<Index>, title: &str, sentences: Vec<Range<usize>>, is_quoted: bool) -> Self {
        let text = index.text();
        let mut postings = HashMap::<String, Vec<(usize, bool)>>::new();
        let (mut topic, mut topic_keys) = (Vec::new(), Vec::new());
        for (position, sentence) in sentences.iter().enumerate() {
            let own = index.topic(sentence);
            if own != topic {
                topic_keys =
                    own.iter().flat_map(|range| terms::keys(&text[range.clone()])).collect();
                topic = own;
            }
            let reading = index.aloud(sentence);
            let keys = terms::keys(&reading).map(|key| (key, true));
            for (key, is_own) in keys.chain(topic_keys.iter().map(|key| (key.clone(), false))) {
                let list = postings.entry(key).or_default();
                if list.last().is_none_or(|(last, _)| *last != position) {
                    list.push((position, is_own));
                }
            }
        }
        // Menus and code are in no language.
        let mut prose: Vec<_> = sentences.iter().map(|range| &text[range.clone()]).collect();
        prose.sort_by_key(|sentence| {
            std::cmp::Reverse((sentence.ends_with(['.', '。']), sentence.len()))
        });
        let language = Language::of(&prose[..prose.len().min(20)].join(" "), None);
        let lists = List::all(&index, &sentences);
        let (title, in_title) = (title.to_owned(), terms::keys(title).collect());
        Self {
            index,
            title,
            sentences,
            is_quoted,
            language,
            postings,
            in_title,
            lists,
            meanings: OnceCell::new(),
        }
    }

    pub(super) fn having(&self, key: &str) -> &[(usize, bool)] {
        self.postings.get(key).map_or(&[], Vec::as_slice)
    }

    /// Whether the sentence has it, its topic or the page's title.
    pub(super) fn says(&self, sentence: usize, key: &str) -> bool {
        self.in_title.contains(key)
            || self.having(key).binary_search_by_key(&sentence, |(own, _)| *own).is_ok()
    }

    /// The sentences that are about something else than what `statement` names.
    pub(super) fn beside(&self, statement: &str) -> HashSet<usize> {
        self.lists.iter().flat_map(|list| list.beside(statement)).collect()
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.in_title.contains(key) || self.postings.contains_key(key)
    }

    pub(super) fn aloud(&self, sentence: usize) -> String {
        self.index.aloud(&self.sentences[sentence])
    }

    pub(super) fn written(&self, sentence: usize) -> &str {
        &self.index.text()[self.sentences[sentence].clone()]
    }

    pub(super) fn topic(&self, sentence: usize) -> Vec<&str> {
        let topic = self.index.topic(&self.sentences[sentence]).into_iter();
        topic.map(|range| &self.index.text()[range]).collect()
    }

    /// Of its first sentences. Empty if the model fails.
    pub(super) fn meanings(&self, embedder: &Embedder) -> &[Embedding] {
        self.meanings.get_or_init(|| {
            let count = self.sentences.len().min(MAX_EMBEDDED);
            let readings: Vec<_> = (0..count).map(|sentence| self.aloud(sentence)).collect();
            embedder
                .embed_passages(&readings.iter().map(String::as_str).collect::<Vec<_>>())
                .unwrap_or_default()
        })
    }
}
