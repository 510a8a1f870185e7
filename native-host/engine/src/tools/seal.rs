//! `waybill_seal`, and how a sealed run's bundle reaches its agent.

use waybill_ledger::Sealed;
use waybill_shared::catalogue::evidence::{Bundle, Delivery, PageSeal, Seal, Signed};
use waybill_shared::id::RequestId;
use waybill_shared::person::Stamp;
use waybill_shared::record::{Disclosure, Warning};
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home;
use waybill_system::home::Draft;
use waybill_system::keys::SigningKey;

use crate::call::{Call, Work};
use crate::evidence::bundle::Written;
use crate::evidence::seal::Demands;
use crate::evidence::{bundle, timestamp};
use crate::links::Linked;
use crate::session::scope;
use crate::{Engine, evidence};

impl Work for Seal {
    fn run(self, call: &Call) -> Result<Signed, Refusal> {
        let Engine { home, ledger, .. } = call.engine;
        let key = SigningKey::load(home)?;
        let run = call.read(|tx| scope::run(tx, &call.session, self.run.as_ref()))?.id;
        let demands =
            Demands { strict: self.strict == Some(true), supported: self.supported == Some(true) };
        let sealed = evidence::seal::seal(ledger, &key, &run, demands, &|next| call.step(next))?;
        // Until it was sealed, a private page could still join it.
        let is_private = call.read(|tx| evidence::find_run(tx, &run))?.personal;
        let disclosure = (!is_private && !call.session.is_page()).then_some(Disclosure::Full);
        Ok(Signed {
            run,
            root: sealed.seal.root,
            delivery: deliver(call, &sealed, disclosure, None)?,
        })
    }
}

impl Work for PageSeal {
    fn run(self, call: &Call) -> Result<Signed, Refusal> {
        self.0.run(call)
    }
}

/// Has the seal timestamped, and with a disclosure, writes its bundle where the agent can fetch it.
pub fn deliver(
    call: &Call,
    sealed: &Sealed,
    disclosure: Option<Disclosure>,
    grant: Option<&RequestId>,
) -> Result<Delivery, Refusal> {
    let (Engine { home, ledger, links, .. }, mut delivery) = (call.engine, stamp(call, sealed));
    let Some(disclosure) = disclosure else { return Ok(delivery) };
    let path = evidence::bundle_path(home, &sealed.seal.run, grant);
    let draft = home::private_folder(&home.bundles()).and_then(|()| Draft::new(&path));
    let draft = draft.map_err(|error| home::failed("write", &path, &error))?;
    let Written { sha256, bytes, path } = bundle::write(
        ledger,
        &SigningKey::load(home)?,
        sealed,
        disclosure.into(),
        draft,
        &|next| call.step(next),
    )?;
    let url = links.as_ref().map(|links| links.to(&sealed.seal.run, &Linked::Bundle));
    let path = url.is_none().then(|| path.to_string_lossy().into_owned());
    delivery.bundle = Some(Bundle { sha256, bytes, path, url });
    Ok(delivery)
}

/// A timestamp or a warning, if the person has named an authority. A page cannot make Waybill ask one.
fn stamp(call: &Call, sealed: &Sealed) -> Delivery {
    let (engine, session) = (call.engine, &call.session);
    let authority = engine.tsa.as_ref().or(session.config.time.tsa.as_ref());
    let Some(authority) = authority.filter(|_| !session.is_page()) else {
        return Delivery::default();
    };
    let stamped = if engine.tsa.is_none() && engine.is_cut_off(&session.allowed(), authority) {
        Err(timestamp::unnamed(authority))
    } else {
        timestamp::stamp(&engine.ledger, sealed, authority)
    };
    match stamped {
        Ok(Stamp { time, doubt }) => {
            let warnings =
                Vec::from_iter(doubt.map(|doubt| Warning::new("timestamp_unverifiable", doubt)));
            Delivery { timestamp: Some(time), warnings, ..Delivery::default() }
        }
        Err(why) => {
            let warning = Warning::new(
                &Code::TimestampFailed.to_string(),
                format!("{}. {}", why.message, why.hint),
            );
            session.remark(why.message);
            Delivery { warnings: vec![warning], ..Delivery::default() }
        }
    }
}
