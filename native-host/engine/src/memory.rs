//! For each session: its references, the listings that it is paging through, and what it last saw and typed.
//!
//! It is kept in memory. A host that starts anew knows no reference, and says so.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use waybill_ledger::Tx;
use waybill_shared::element::{Element, Handle, Listing};
use waybill_shared::id::{SessionId, TabId};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::tab::PageInfo;
use waybill_shared::text::shorten;
use waybill_system::random;
use waybill_system::sync::lock;

use crate::session::Session;

// Each for one session. The oldest go first.
const MAX_REFERENCES: usize = 50_000;
const MAX_LISTINGS: usize = 4;

/// The controls of the page in a tab.
pub struct Controls {
    pub tab: TabId,
    pub page: PageInfo,
    pub listing: Arc<Listing>,
}

/// A snapshot that is being handed out.
pub struct Pages {
    pub id: String,
    pub controls: Controls,
    /// Indexes into its elements.
    pub order: Vec<usize>,
}

#[derive(Default)]
pub struct Memories(Mutex<HashMap<SessionId, Memory>>);

#[derive(Default)]
struct Memory {
    /// Its references start with these letters, so that another session's mean nothing here.
    prefix: String,
    numbers: HashMap<Arc<(TabId, Handle)>, u64>,
    referents: BTreeMap<u64, Arc<(TabId, Handle)>>,
    listings: VecDeque<Arc<Pages>>,
    /// The latest listing of a whole page.
    whole: Option<Arc<Listing>>,
    tabs: HashMap<TabId, Lately>,
}

/// Of one tab.
#[derive(Default)]
struct Lately {
    /// Hashes of the controls that its latest listing had.
    listed: HashSet<u64>,
    /// What has been typed since a field was last filled whole.
    typed: String,
}

impl Memories {
    /// An element keeps its reference for as long as it stays what it is.
    fn issue(&self, session: &Session, tab: &TabId, handle: Handle) -> String {
        self.with(session, |memory| {
            let referent = Arc::new((tab.clone(), handle));
            let next = memory.referents.last_key_value().map_or(1, |(last, _)| last + 1);
            let number = *memory.numbers.entry(Arc::clone(&referent)).or_insert(next);
            memory.referents.entry(number).or_insert(referent);
            if memory.referents.len() > MAX_REFERENCES {
                memory.referents.pop_first().map(|(_, oldest)| memory.numbers.remove(&oldest));
            }
            format!("{}{number}", memory.prefix)
        })
    }

    /// A reference to one of the controls.
    pub fn refer(&self, session: &Session, controls: &Controls, element: &Element) -> String {
        let handle = controls.listing.handle_of(element);
        handle.map(|handle| self.issue(session, &controls.tab, handle)).unwrap_or_default()
    }

    pub fn resolve(&self, session: &Session, reference: &str) -> Result<(TabId, Handle), Refusal> {
        self.with(session, |memory| {
            let number =
                reference.strip_prefix(&memory.prefix).and_then(|rest| rest.parse::<u64>().ok());
            let oldest = memory.referents.first_key_value().map_or(1, |(first, _)| *first);
            let (code, problem) = match number.map(|number| (number, memory.referents.get(&number)))
            {
                Some((_, Some(referent))) => return Ok((**referent).clone()),
                Some((number, None)) if (1..oldest).contains(&number) => {
                    (Code::StaleRef, "is too old")
                }
                _ => (Code::UnknownRef, "was never given to this session"),
            };
            let message = format!("the reference {:?} {problem}", shorten(reference, 40));
            Err(Refusal::new(code, message, "Use the first word of a line of waybill_snapshot."))
        })
    }

    /// Takes `controls` as what its tab has now. Gives the indexes of those in view that it did not have before.
    pub fn newcomers(
        &self,
        session: &Session,
        Controls { tab, listing, .. }: &Controls,
    ) -> Vec<usize> {
        let key = |element: &Element| {
            let mut hasher = DefaultHasher::new();
            (listing.handle_of(element), element.state.on_hover).hash(&mut hasher);
            hasher.finish()
        };
        let keys: Vec<_> = listing.elements.iter().map(key).collect();
        let before = self.lately(session, tab, |lately| {
            std::mem::replace(&mut lately.listed, keys.iter().copied().collect())
        });
        let is_new = |at: &usize| {
            let element = &listing.elements[*at];
            element.in_view && !element.state.on_hover && !before.contains(&keys[*at])
        };
        (0..keys.len()).filter(is_new).collect()
    }

    pub fn typed(&self, session: &Session, tab: &TabId) -> String {
        self.lately(session, tab, |lately| lately.typed.clone())
    }

    pub fn set_typed(&self, session: &Session, tab: &TabId, typed: String) {
        self.lately(session, tab, |lately| lately.typed = typed);
    }

    pub fn forget_tab(&self, session: &Session, tab: &TabId) {
        self.with(session, |memory| memory.tabs.remove(tab));
    }

    fn lately<T>(&self, session: &Session, tab: &TabId, work: impl FnOnce(&mut Lately) -> T) -> T {
        self.with(session, |memory| work(memory.tabs.entry(tab.clone()).or_default()))
    }

    pub fn keep(&self, session: &Session, listing: Arc<Pages>) {
        self.with(session, |memory| {
            memory.listings.push_front(listing);
            memory.listings.truncate(MAX_LISTINGS);
        });
    }

    pub fn listing(&self, session: &Session, id: &str) -> Option<Arc<Pages>> {
        self.with(session, |memory| {
            memory.listings.iter().find(|listing| listing.id == id).cloned()
        })
    }

    pub fn whole(&self, session: &Session) -> Option<Arc<Listing>> {
        self.with(session, |memory| memory.whole.clone())
    }

    pub fn keep_whole(&self, session: &Session, listing: Arc<Listing>) {
        self.with(session, |memory| memory.whole = Some(listing));
    }

    /// Forgets the sessions that have ended.
    pub fn forget_ended(&self, tx: &Tx) -> Result<(), Refusal> {
        let live = tx.sessions()?;
        lock(&self.0).retain(|id, _| live.iter().any(|session| session.id == *id));
        Ok(())
    }

    fn with<T>(&self, session: &Session, work: impl FnOnce(&mut Memory) -> T) -> T {
        let mut all = lock(&self.0);
        let is_free = |prefix: &String| all.values().all(|other| other.prefix != *prefix);
        let prefix = if all.contains_key(&session.id) {
            None
        } else {
            std::iter::repeat_with(letters).take(100).find(is_free).or_else(|| Some(letters()))
        };
        let fresh = || Memory { prefix: prefix.unwrap_or_default(), ..Memory::default() };
        work(all.entry(session.id.clone()).or_insert_with(fresh))
    }
}

/// None looks like a digit.
fn letters() -> String {
    const LETTERS: &[u8] = b"abcdefghjkmnpqrstuvwxyz";
    random::bytes::<2>()
        .iter()
        .map(|byte| char::from(LETTERS[usize::from(*byte) % LETTERS.len()]))
        .collect()
}
