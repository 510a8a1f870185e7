//! `waybill_check` and `waybill_recheck`, and the same for the person.

use std::path::Path;

use serde_json::json;
use waybill_browser::egress::Rules;
use waybill_capture::answer;
use waybill_ledger::Tx;
use waybill_shared::catalogue::checking::{
    Changes, Check, Checked, CheckedStatement, Recheck, Rechecked, StatementPassages,
};
use waybill_shared::catalogue::{Declared, NEW};
use waybill_shared::gate::Change;
use waybill_shared::id::RunId;
use waybill_shared::net::Pattern;
use waybill_shared::record::{Answer, Statement};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::session::Surface;
use waybill_verifier::bundle::Citations;

use crate::call::{Arrival, Call, Work};
use crate::checking::recheck::{self, Finding};
use crate::checking::{self, Reach};
use crate::paging::{Cursor, Subject, abridge, bad_cursor, fitting};
use crate::session::admit::Cost;
use crate::session::scope;
use crate::{Caller, Control, Engine};

/// Bytes of a result for its list.
const ROOM: usize = 14_500;
/// Of a passage, a message or an address, and how many of each a statement shows.
const LONGEST: usize = 400;
const MOST: usize = 8;

/// A written answer that the person gives.
pub struct Paper<'a> {
    /// The file's, if it has one.
    pub name: &'a str,
    pub bytes: Vec<u8>,
    pub run: Option<&'a RunId>,
    pub with_logins: bool,
}

impl Work for Check {
    fn run(self, call: &Call) -> Result<Checked, Refusal> {
        let session = &call.session;
        match (self.document, self.cursor) {
            (_, Some(cursor)) => {
                let Cursor(Subject::Answer(run), offset) = Cursor::parse(&cursor)? else {
                    return Err(bad_cursor());
                };
                let answer = call.read(|tx| {
                    tx.answer(&scope::run(tx, session, Some(&run))?.id)?.ok_or_else(bad_cursor)
                })?;
                call.read(|tx| checked(tx, run, &answer, offset))
            }
            (Some(document), None) => {
                let written = answer::read("", document.into_bytes())?;
                let known = call.read(|tx| match &self.run {
                    Some(run) if run.as_str() == NEW => Ok(None),
                    Some(run) => scope::run(tx, session, Some(run)).map(Some),
                    None => Ok(scope::run(tx, session, None).ok()),
                })?;
                let reach = Reach { rules: call.rules(), with_logins: false };
                let make_current = |tx: &Tx, run: &RunId| Ok(tx.set_current_run(&session.id, run)?);
                let (run, answer) =
                    checking::check(call, written, known.as_ref(), reach, make_current)?;
                call.read(|tx| checked(tx, run, &answer, 0))
            }
            (None, None) => {
                let hint = "Give the answer's text as document.";
                Err(Refusal::new(Code::InvalidInput, "there is no document to check", hint))
            }
        }
    }
}

impl Work for Recheck {
    fn run(self, call: &Call) -> Result<Rechecked, Refusal> {
        let owned = |id: Option<&RunId>| Ok(call.read(|tx| scope::run(tx, &call.session, id))?.id);
        let ((run, findings), offset) =
            match self.cursor.as_deref().map(Cursor::parse).transpose()? {
                Some(Cursor(Subject::Recheck(run), offset)) => {
                    let run: RunId = owned(Some(&run))?;
                    let findings = call.read(|tx| tx.recheck(&run)?.ok_or_else(bad_cursor))?;
                    ((run, findings), offset)
                }
                Some(_) => return Err(bad_cursor()),
                None => {
                    let run: Result<_, Refusal> = owned(self.run.as_ref());
                    let citations = recheck::citations(&call.engine.ledger, &run?)?;
                    (recheck::recheck(call, &citations, true)?, 0)
                }
            };
        let brief = |Finding { claim, change, .. }: &Finding| {
            let cut = |text: &String| abridge(text, 3 * LONGEST);
            let Change { was, now, difference } = change;
            let (now, difference) = (now.as_ref().map(cut), difference.as_ref().map(cut));
            (claim.clone(), Change { was: cut(was), now, difference })
        };
        let rest = findings.get(offset..).ok_or_else(bad_cursor)?;
        let (claims, changes): (Vec<_>, _) =
            fitting(rest.iter().map(brief), ROOM).into_iter().unzip();
        let next = Cursor(Subject::Recheck(run.clone()), offset + claims.len());
        let next = (claims.len() < rest.len()).then(|| next.encode());
        Ok(Rechecked { run, claims, untrusted: Changes { claims: changes }, next })
    }
}

impl Engine {
    /// For the person. In their own browser's library, any public page may be loaded without a login.
    pub fn check(
        &self,
        caller: &Caller,
        paper: Paper,
        control: &Control,
    ) -> Result<RunId, Refusal> {
        let Paper { name, bytes, run, with_logins } = paper;
        let arguments = json!({ "file": name, "with_logins": with_logins });
        let arrival = Arrival::new(self, caller, Check::TOOL.name, &arguments, control);
        arrival.carry_out(Cost::Call, true, |call| {
            let written = answer::read(name, bytes)?;
            let known = run.map(|run| call.read(|tx| scope::run(tx, &call.session, Some(run))));
            let mut rules = call.rules();
            if caller.terms.surface == Surface::Popup {
                rules = Rules { strict: false, ..rules };
                rules.allow.0.push(Pattern::Public);
            }
            let reach = Reach { rules, with_logins };
            Ok(checking::check(call, written, known.transpose()?.as_ref(), reach, |_, _| Ok(()))?.0)
        })
    }

    /// For the person: one of the caller's runs.
    pub fn recheck_run(
        &self,
        caller: &Caller,
        run: &RunId,
        control: &Control,
    ) -> Result<(RunId, Vec<Finding>), Refusal> {
        let arrival =
            Arrival::new(self, caller, Recheck::TOOL.name, &json!({ "run": run }), control);
        arrival.carry_out(Cost::Call, true, |call| {
            recheck::recheck(call, &recheck::citations(&self.ledger, run)?, true)
        })
    }

    /// For the person: a bundle, which may be a stranger's.
    pub fn recheck_bundle(
        &self,
        caller: &Caller,
        path: &Path,
        control: &Control,
    ) -> Result<(RunId, Vec<Finding>), Refusal> {
        let arguments = json!({ "bundle": path.to_string_lossy() });
        let arrival = Arrival::new(self, caller, Recheck::TOOL.name, &arguments, control);
        arrival.carry_out(Cost::Call, true, |call| {
            let citations = Citations::read(path).map_err(|problem| {
                let hint = "Give a run's id or an intact bundle. `waybill verify` says more.";
                Refusal::new(Code::InvalidInput, problem.message, hint)
            })?;
            recheck::recheck(call, &citations, false)
        })
    }
}

fn checked(tx: &Tx, run: RunId, answer: &Answer, offset: usize) -> Result<Checked, Refusal> {
    let (mut statements, mut passages, mut used) = (Vec::new(), Vec::new(), 0);
    let mut rest = answer.statements().skip(offset).peekable();
    while let Some(statement) = rest.peek() {
        let (entry, quoted) = entry(tx, answer, statement)?;
        used += crate::paging::size(&(&entry, &quoted));
        if used > ROOM && !statements.is_empty() {
            break;
        }
        statements.push(entry);
        passages.push(quoted);
        rest.next();
    }
    let next = Cursor(Subject::Answer(run.clone()), offset + statements.len());
    let (next, untrusted) = (rest.peek().map(|_| next.encode()), StatementPassages { passages });
    Ok(Checked { run, statements, counts: answer.tally(), untrusted, next })
}

fn entry(
    tx: &Tx,
    answer: &Answer,
    statement: &Statement,
) -> Result<(CheckedStatement, Vec<String>), Refusal> {
    let claim = statement.claim.as_ref().map(|id| tx.claim(id)).transpose()?.flatten();
    let evidence = claim.iter().flat_map(|row| &row.claim.evidence);
    let passages = evidence.take(MOST).map(|quote| abridge(&quote.quotation(), LONGEST)).collect();
    let mut support = statement.support.clone().without_page_text();
    support.reasons.truncate(MOST);
    support
        .reasons
        .iter_mut()
        .for_each(|reason| reason.message = abridge(&reason.message, LONGEST));
    let entry = CheckedStatement {
        text: abridge(&statement.text, 4 * LONGEST),
        verdict: support.verdict,
        sources: answer
            .sources_of(statement)
            .take(MOST)
            .map(|it| abridge(&it.url, LONGEST))
            .collect(),
        reasons: support.reasons,
        method: support.method,
        claim: statement.claim.clone(),
    };
    Ok((entry, passages))
}
