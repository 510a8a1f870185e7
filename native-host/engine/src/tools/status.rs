//! `waybill_status`.

use waybill_ledger::TabRow;
use waybill_shared::catalogue::session::{Basics, PageStatus, Ranker, Standing, Status, Tab};
use waybill_shared::refusal::Refusal;

use super::receipt::summary;
use crate::call::{Call, Work};
use crate::config::Config;
use crate::consent::requests;
use crate::paging::{fitting, heading};
use crate::session::admit::Cost;
use crate::wallet::Vault;

/// Bytes of a result for the allow-list, which can be longer than any result.
const ORIGINS_ROOM: usize = 2200;
const SECRETS_ROOM: usize = 1000;

impl Work for Status {
    const ONE_COMMIT: bool = true;

    fn cost(&self) -> Cost {
        Cost::Nothing
    }

    fn run(self, call: &Call) -> Result<Standing, Refusal> {
        let (session, models) = (&call.session, call.engine.models);
        let (basics, Config { models: settings, ranker, .. }) =
            (PageStatus {}.run(call)?, &session.config);
        let listed = session.sites.iter().take(basics.allowed_origins.len());
        let (attachments, tabs) =
            call.read(|tx| Ok((tx.attachment_names(&session.id)?, tx.tabs(&session.id)?)))?;
        let tab = |tab: TabRow| Tab {
            tab: tab.id,
            shared: tab.shared,
            untrusted: heading(&tab.url, &tab.title, (150, 60)),
        };
        let mut secrets = Vault::open(&call.engine.home).all()?;
        secrets.retain(|(_, secret)| session.powers.levels.acts(&secret.origin));
        let secrets =
            secrets.iter().map(|(name, secret)| (name.to_string(), secret.origin.to_string()));
        Ok(Standing {
            secrets: fitting(secrets, SECRETS_ROOM).into_iter().collect(),
            basics,
            access_by_origin: listed.map(|site| (site.pattern.to_string(), site.access)).collect(),
            ranker: Ranker {
                installed: models.are_installed(settings),
                provider: models.provider(settings).map(|provider| provider.to_string()),
                remote: ranker.remote.as_ref().map(|remote| remote.service.name()),
                threshold: ranker.threshold.0,
            },
            workspace: session.terms.workspace.clone(),
            browser: if session.profile.is_some() { "personal" } else { "isolated" },
            attachments,
            tabs: tabs.into_iter().map(tab).collect(),
        })
    }
}

impl Work for PageStatus {
    const ONE_COMMIT: bool = true;

    fn run(self, call: &Call) -> Result<Basics, Refusal> {
        let session = &call.session;
        let listed = fitting(session.sites.iter().map(|site| site.pattern.clone()), ORIGINS_ROOM);
        Ok(Basics {
            session: session.id.clone(),
            access: session.sites.iter().map(|site| site.access).max().unwrap_or_default(),
            budget_left: session.left,
            stopped: session.stopped,
            run: session.run.clone(),
            pending_requests: call
                .read(|tx| requests::open(tx, session))?
                .iter()
                .map(summary)
                .collect(),
            more_allowed_origins: Some(session.sites.len() - listed.len()).filter(|more| *more > 0),
            allowed_origins: listed,
        })
    }
}
