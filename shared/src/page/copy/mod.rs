//! `page.html`: a copy that looks like the page, runs nothing, and loads only its own resources.

mod archive;
mod css;
mod markup;
mod store;
mod supplies;
mod tags;

pub use self::markup::without_hidden_text;
use self::store::Store;
pub use self::supplies::{MAX_FILE_BYTES, MAX_PAGE_BYTES, Supplies, Wanted};
pub use self::tags::has_credential_member;
use super::compose::Composed;
use super::sight::Seen;
use crate::record::Warning;
use crate::resource::Resource;

pub struct PageCopy {
    pub html: String,
    pub resources: Vec<Resource>,
    pub warnings: Vec<Warning>,
}

/// Without `supplies` it has no resources, and only the styles that the page's own script can read.
pub fn copy(page: &Seen, text: &Composed, supplies: Option<&Supplies>) -> PageCopy {
    let mut store = Store::new(supplies);
    let html = markup::document(page, text, &mut store);
    let lacks = |urls: usize| format!("{urls} of its pictures, fonts and style sheets");
    let missing = (!store.missing.is_empty()).then(|| {
        let message = format!(
            "The saved page lacks {}: the browser no longer had them, or they passed the limit. Its text is whole.",
            lacks(store.missing.len())
        );
        Warning::new("resources_missing", message)
    });
    let withheld = (!store.withheld.is_empty()).then(|| {
        let message = format!(
            "The saved page lacks {}: they came from an origin that is not allowed, perhaps with a login. Its text is whole.",
            lacks(store.withheld.len())
        );
        Warning::new("resources_withheld", message)
    });
    PageCopy {
        html,
        resources: store.resources,
        warnings: missing.into_iter().chain(withheld).collect(),
    }
}
