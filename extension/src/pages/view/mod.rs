//! What more than one page shows.

pub mod answer;
pub mod bundle;
pub mod connection;
pub mod credential;
pub mod notice;
pub mod request;
pub mod run;
pub mod secrets;
pub mod session;
pub mod submission;
pub mod text;

use maud::{Markup, html};

/// The top of a page: the mark, the page's name, and whatever stands beside them.
pub fn masthead(name: &str, beside: &Markup) -> Markup {
    html! {
        header.masthead {
            img src="icon-48.png" alt="" width="24" height="24";
            h1 { (name) }
            (beside)
        }
    }
}
