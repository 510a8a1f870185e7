//! `waybill_status`.

use serde_json::{Value, json};
use waybill_ledger::{TabRow, Tx};
use waybill_models::Models;
use waybill_shared::person::Site;
use waybill_shared::refusal::Answer;

use super::paging::abridge;
use super::{Session, ask};
use crate::config::Config;
use crate::consent::requests;

/// Bytes of a result for the allow-list, which can be longer than any result.
const ORIGINS_ROOM: usize = 2500;

pub(super) fn status(tx: &Tx, session: &Session, models: &Models) -> Answer {
    let tab = |tab: TabRow| {
        let untrusted = json!({ "url": abridge(&tab.url, 150), "title": abridge(&tab.title, 60) });
        json!({ "tab": tab.id, "shared": tab.shared, "untrusted": untrusted })
    };
    let mut used = 0;
    let listed: Vec<&Site> = session
        .sites
        .iter()
        .take_while(|site| {
            used += site.pattern.to_string().len() + 8;
            used <= ORIGINS_ROOM
        })
        .collect();
    let by_origin = listed.iter().map(|site| (site.pattern.to_string(), json!(site.access)));
    let mut status = json!({
        "session": session.id,
        "access": session.sites.iter().map(|site| site.access).max().unwrap_or_default(),
        "allowed_origins": listed.iter().map(|site| &site.pattern).collect::<Vec<_>>(),
        "budget_left": session.left,
        "stopped": session.stopped,
        "run": session.run,
        "pending_requests": requests::open(tx, session)?.iter().map(ask::summary).collect::<Value>(),
    });
    if !session.is_page() {
        status["access_by_origin"] = by_origin.collect();
        let Config { models: settings, ranker, .. } = &session.config;
        status["ranker"] = json!({
            "installed": models.are_installed(settings),
            "provider": models.provider(settings),
            "remote": ranker.remote.as_ref().map(|remote| remote.service),
            "threshold": ranker.threshold,
        });
        status["workspace"] = json!(session.terms.workspace);
        status["browser"] = if session.profile.is_some() { "personal" } else { "isolated" }.into();
        status["attachments"] = tx.attachment_names(&session.id)?.into();
        status["tabs"] = tx.tabs(&session.id)?.into_iter().map(tab).collect();
    }
    if listed.len() < session.sites.len() {
        status["more_allowed_origins"] = (session.sites.len() - listed.len()).into();
    }
    Ok(status)
}
