//! What the popup shows, and the tidying that keeps it true.

use serde_json::json;
use waybill_engine::audit;
use waybill_engine::config::Config;
use waybill_engine::consent::{requests, sessions, sites};
use waybill_ledger::{SessionRow, TabRow, Tx};
use waybill_shared::catalogue::Tool;
use waybill_shared::net::Pattern;
use waybill_shared::person::{Eviction, LogLine, Overview, SessionView, TabView};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::request::State;
use waybill_shared::session::{Surface, Terms};
use waybill_shared::wire::{Command, ToBrowser};
use waybill_system::presence::Presence;
use waybill_system::sync::lock;

use super::Host;

const RECENT_CALLS: u32 = 8;
const MAX_EVICTIONS: usize = 200;

impl Host {
    /// Sends the overview if it has changed.
    pub fn publish(&self) {
        // Held throughout, so that an older view never follows a newer one.
        let mut shown = lock(&self.shown);
        let overview = self.engine.ledger.read(|tx| self.overview(tx));
        let overview = overview.unwrap_or_else(|refusal| only_problem(&refusal));
        if shown.as_ref() != Some(&overview) {
            let _ = self.link.send(&ToBrowser::Overview(Box::new(overview.clone())));
            *shown = Some(overview);
        }
    }

    pub fn tidy(&self) {
        // Whatever stops this will stop the next call too, which says why.
        let _ = self.sweep();
        self.publish();
    }

    /// Ends the sessions whose callers have gone, and closes their tabs and those of stopped ones.
    fn sweep(&self) -> Result<(), Refusal> {
        let (home, ledger) = (&self.engine.home, &self.engine.ledger);
        for session in
            ledger.read(|tx| Ok(tx.sessions()?))?.iter().filter(|session| self.owns(session))
        {
            let has_gone =
                session.holder != self.link.hello.run && !Presence::is_held(home, &session.holder);
            if !has_gone && !session.stopped {
                continue;
            }
            for tab in ledger.read(|tx| self.tabs(tx, session))? {
                if !tab.shared {
                    self.link.tell(Command::Close { tab: tab.number });
                }
                ledger.write(|tx| Ok(tx.remove_tab(&tab.id)?))?;
            }
            if has_gone {
                ledger.write(|tx| Ok(tx.end_session(&session.id)?))?;
                Presence::clear(home, &session.holder);
            }
        }
        Ok(())
    }

    /// Logs an eviction once, however often the page repeats it.
    pub fn note_eviction(&self, eviction: Eviction) -> Result<(), Refusal> {
        let tool = Tool::named(Surface::Page, &eviction.tool)?.name;
        let origin = eviction.origin.to_string();
        {
            let mut known = lock(&self.evictions);
            if known.len() >= MAX_EVICTIONS || known.iter().any(|(other, _)| *other == eviction) {
                return Ok(());
            }
            known.push((eviction, false));
        }
        let line = LogLine {
            identity: origin.clone(),
            origin: Some(origin),
            ..audit::line(Surface::Page, tool, &json!({}))
        };
        let refusal = Refusal::new(
            Code::ToolEvicted,
            "the page took this tool's name for one of its own",
            "",
        );
        self.engine
            .ledger
            .write(|tx| Ok(tx.log(&audit::ended::<()>(line, &Err(refusal)), None).map(drop)?))
    }

    pub fn owns(&self, session: &SessionRow) -> bool {
        session.profile.as_ref() == Some(&self.link.hello.profile)
    }

    fn overview(&self, tx: &Tx) -> Result<Overview, Refusal> {
        let home = &self.engine.home;
        let config = Config::load(home);
        let mut overview = Overview {
            profile: lock(&self.notice).name.clone(),
            evictions: lock(&self.evictions)
                .iter()
                .filter(|(_, dismissed)| !dismissed)
                .map(|(eviction, _)| eviction.clone())
                .collect(),
            problem: config.as_ref().err().map(|refusal| refusal.message.clone()),
            allowances: tx.allowances()?,
            has_been_called: tx.has_been_called()?,
            has_captured: tx.has_personal_run()?,
            ..Overview::default()
        };
        let config = config.unwrap_or_default();
        overview.sites = sites::standing(tx, &config)?;
        for session in sessions::live(tx, home)?.into_iter().filter(|session| self.owns(session)) {
            let open = requests::open(tx, &session)?;
            let tab = |TabRow { id, number, url, title, shared, .. }| {
                Ok(TabView {
                    number,
                    url,
                    title,
                    shared,
                    opens: tx.origins_with(&session.id, Some(&id))?.pop(),
                })
            };
            let Terms { access, allow, .. } = &session.terms;
            let is_agents = session.terms.surface != Surface::Page;
            let highest = overview.sites.iter().map(|site| site.access).max().unwrap_or_default();
            overview.sessions.push(SessionView {
                tabs: self
                    .tabs(tx, &session)?
                    .into_iter()
                    .map(tab)
                    .collect::<Result<_, Refusal>>()?,
                granted: tx.origins_with(&session.id, None)?,
                access_limit: Some(*access).filter(|own| is_agents && *own < highest),
                site_limit: (is_agents && !allow.0.contains(&Pattern::Public))
                    .then(|| allow.clone()),
                attachments: tx.attachment_names(&session.id)?,
                recent: tx.log_of(&session.id, RECENT_CALLS)?,
                id: session.id,
                surface: session.terms.surface,
                workspace: session.terms.workspace,
                access: session.terms.access.min(highest),
                calls_left: session.left.calls,
                navigations_left: session.left.navigations,
                expires_at: session.expires_at,
                budget: config.budget(),
                stopped: session.stopped,
                may_export: open
                    .iter()
                    .any(|request| request.state == State::Granted && request.ask.is_export()),
                run: session.run,
            });
            overview.requests.extend(open);
        }
        overview.requests.sort_by_key(|request| request.asked_at);
        Ok(overview)
    }

    fn tabs(&self, tx: &Tx, session: &SessionRow) -> Result<Vec<TabRow>, Refusal> {
        let mut tabs = tx.tabs(&session.id)?;
        tabs.retain(|tab| tab.browser == self.link.hello.run);
        Ok(tabs)
    }
}

/// For a host that can show nothing but what is wrong.
pub(super) fn only_problem(refusal: &Refusal) -> Overview {
    let problem = Some(format!("{}. {}", refusal.message, refusal.hint));
    Overview { problem, ..Overview::default() }
}
