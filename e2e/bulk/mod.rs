//! The queue, the HTTP service and search, with browsers.

mod library;
mod queue;
mod serve;

use crate::support::*;

/// A site whose `/in` sets a cookie, and whose `/who` tells whether it was sent.
fn club() -> Site {
    let site = Site::start();
    site.reply("/in", Reply::html("<p>Welcome.").with("Set-Cookie", "member=1; Max-Age=3600"));
    site.route("/who", |request| {
        Reply::html(if request.contains("member=1") { "<p>A member." } else { "<p>A stranger." })
    });
    site
}
