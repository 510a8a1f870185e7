//! Going on after a loss that no backup makes good.

use serde_json::json;
use waybill_engine::Person;
use waybill_engine::evidence::{self, Rescued};
use waybill_ledger::{Custody, Error, Ledger, LogFault};
use waybill_shared::refusal::Refusal;
use waybill_system::home::Home;
use waybill_system::keys::{self, SigningKey};

use super::contents::{self, Stage};

/// Deals with each loss that it finds, and tells a sentence on each. Returns whether there was one.
pub fn all(home: &Home, tell: &dyn Fn(String)) -> Result<bool, Refusal> {
    let mut losses = Vec::new();
    if Ledger::is_lost(home) {
        start_afresh(home, &Custody::take(home)?, tell)?;
        losses.push("ledger".to_owned());
    } else if needs_salvage(home)? {
        salvage(home, tell)?;
        losses.push("pages of the ledger".to_owned());
    }
    let person = Person::open(home.clone())?;
    for run in person.ledger.examine()?.runs {
        let rest = evidence::rescue(home, &person.ledger, &run)?;
        let rest = rest.map_or_else(
            || "None of its captures is whole".to_owned(),
            |Rescued { copy, kept, of }| format!("Its whole captures ({kept} of {of}), and the claims on them, are copied to {copy}"),
        );
        tell(format!("{run} is damaged. {rest}. `waybill runs rm {run}` removes it."));
        losses.push(run.to_string());
    }
    match person.ledger.check_log()? {
        Err(LogFault::KeyLost) => {
            person.ledger.accept_new_log_key()?;
            tell("The audit log's key was lost. A new one signs the log as it stands.".to_owned());
            losses.push("log_key".to_owned());
        }
        Err(fault) => tell(format!("The audit log fails its check: {fault}. {}", fault.hint())),
        Ok(_) => {}
    }
    if let Some(old) = keys::lost(home) {
        let new = SigningKey::rotate(home)?.signer().fingerprint();
        tell(format!(
            "The signing key {} was lost, and {new} signs from now on. Old bundles stay trusted here. Give recipients what `waybill key` prints.",
            old.fingerprint()
        ));
        losses.push("signing_key".to_owned());
    }
    if !losses.is_empty() {
        person.act("recover", &json!({ "lost": losses }), |_| Ok(()))?;
    }
    Ok(!losses.is_empty())
}

fn needs_salvage(home: &Home) -> Result<bool, Refusal> {
    match Ledger::open(home).and_then(|ledger| ledger.examine()) {
        Err(refusal) if Error::is_damage(&refusal) => Ok(true),
        damage => Ok(damage?.structure.is_some()),
    }
}

/// Replaces a damaged ledger by one with all that can be read of it.
pub fn salvage(home: &Home, tell: &dyn Fn(String)) -> Result<(), Refusal> {
    let (custody, stage) = (Custody::take(home)?, Stage::within(home)?);
    let fresh = Ledger::open(&stage.home)?;
    let short = match fresh.salvage(&home.ledger()) {
        Err(refusal) if Error::is_damage(&refusal) => return start_afresh(home, &custody, tell),
        short => short?,
    };
    let lost_rows_of = |name: &str| short.iter().any(|table| table == name);
    if lost_rows_of("seals") {
        fresh.write(|tx| Ok(tx.note_restore()?))?;
    }
    drop(fresh);
    let of_ledger = |home| {
        Ok::<_, Refusal>(Vec::from_iter(
            contents::names(home)?.into_iter().filter(|name| contents::is_of_ledger(name)),
        ))
    };
    let folder = contents::set_aside(home, &of_ledger(home)?)?;
    contents::shift(&of_ledger(&stage.home)?, stage.home.path(), home.path())?;
    let lost = if short.is_empty() {
        "no row was lost".to_owned()
    } else {
        format!("rows were lost of: {}", short.join(", "))
    };
    tell(format!(
        "The ledger was damaged, and has been rebuilt; {lost}. The damaged file is in {}, and has every run's content until you delete it.",
        folder.display()
    ));
    let sequels = [
        (
            "seals",
            "Seals are missing from the log of seals, so `waybill seals --check` can fail from now on. Exported bundles still verify.",
        ),
        (
            "runs",
            "A run that lost its own row is rebuilt from its captures: open, private and in your own workspace.",
        ),
    ];
    sequels
        .iter()
        .filter(|(table, _)| lost_rows_of(table))
        .for_each(|(_, words)| tell((*words).to_owned()));
    Ok(())
}

fn start_afresh(home: &Home, _: &Custody, tell: &dyn Fn(String)) -> Result<(), Refusal> {
    let stage = Stage::within(home)?;
    Ledger::open(&stage.home)?.write(|tx| Ok(tx.note_restore()?))?;
    let mut remains = contents::names(home)?;
    remains
        .retain(|name| contents::is_of_ledger(name) || home.path().join(name) == home.log_head());
    let folder = contents::set_aside(home, &remains)?;
    contents::shift(&["ledger.sqlite".into()], stage.home.path(), home.path())?;
    tell(format!(
        "The ledger was lost, with its runs, its allowed sites, its logs and its spent nonces, and an empty one takes its place. \
        Your keys, wallet and exported bundles are not affected. What was left of it is in {}.",
        folder.display()
    ));
    Ok(())
}
