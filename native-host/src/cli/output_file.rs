//! Files that a command is told to write.

use std::path::Path;

use waybill_engine::Person;
use waybill_engine::evidence::{Export, Exported};
use waybill_shared::id::RunId;
use waybill_shared::person::Stamp;
use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::home::{self, Draft};

use super::Exit;
use super::secrets::warn;
use super::terminal::{note, say};

/// Seals a run if need be, and writes its bundle to `output`.
pub fn save(person: &Person, run: &RunId, export: Export, output: &Path) -> Exit {
    let Exported { root, disclosure, written, secrets, timestamp } =
        person.save(run, export, draft(output)?)?;
    say(format_args!(
        "Wrote {} ({disclosure}, {} bytes): {run}, root {root}",
        output.display(),
        written.bytes
    ));
    if disclosure == Disclosure::Cited && !person.run(run)?.has_something_to_say() {
        note(
            "Nothing is cited, so it shows nothing. With --disclose full it would have the pages.",
        );
    }
    warn(&secrets);
    if let Some(Stamp { time, doubt }) = timestamp.transpose()? {
        say(format_args!("Timestamped {time}"));
        doubt.iter().for_each(note);
    }
    Ok(0)
}

/// A place that cannot be written is a wrong call, not a failed check.
pub fn draft(output: &Path) -> Result<Draft, Refusal> {
    Draft::new(output).map_err(|error| Refusal {
        code: Code::InvalidInput,
        ..home::failed("write", output, &error)
    })
}
