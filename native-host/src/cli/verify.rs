//! `waybill verify`.

use std::path::{Path, PathBuf};

use waybill_shared::record::Disclosure;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::text_file::text_of;
use waybill_verifier::bundle;
use waybill_verifier::bundle::Verdict;
use waybill_verifier::time::Roots;
use waybill_verifier::trust::Trust;

use super::Exit;
use super::input_file::Wanted;
use super::terminal::{say, say_json};

const SIGNER: Wanted = Wanted {
    name: "signer's key",
    hint: "Give a file that holds the line from `waybill key` on the signer's machine.",
};
const ROOT: Wanted =
    Wanted { name: "root certificate", hint: "Give the authority's root, as PEM or DER." };

/// Check a bundle offline: intact, signed by whom, quotes grounded
#[derive(clap::Args)]
pub struct Args {
    /// A bundle's ZIP file, or its unzipped folder
    file: PathBuf,
    /// Trust only this public key [default: your own keys and allowed_signers]
    #[arg(long, value_name = "KEY.pub")]
    signer: Option<PathBuf>,
    /// Require a timestamp from an authority under this root certificate
    #[arg(long, value_name = "ROOT.pem")]
    tsa_root: Option<PathBuf>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Exit {
    let trust = args.signer.as_deref().map_or_else(waybill_system::keys::trusted, given)?;
    let roots = args.tsa_root.as_deref().map(roots).transpose()?;
    let verdict = bundle::verify_with(&args.file, &trust, roots.as_ref());
    match verdict.exit_code() {
        _ if args.json => say_json(&verdict),
        2 => {
            let hint = "Give the ZIP file that Waybill wrote, or the folder inside it.";
            return Err(Refusal::new(Code::InvalidInput, &verdict.problems[0].message, hint));
        }
        _ => print(&verdict),
    }
    Ok(verdict.exit_code())
}

fn given(path: &Path) -> Result<Trust, Refusal> {
    Trust::given(&text_of(&SIGNER.bytes(path)?))
}

fn roots(path: &Path) -> Result<Roots, Refusal> {
    Roots::parse(&ROOT.bytes(path)?).ok_or_else(|| ROOT.unusable(path, "it has no certificate"))
}

fn print(verdict: &Verdict) {
    let Verdict { signer, claims, captures, .. } = verdict;
    let row = |name: &str, value: &str| say(format_args!("  {name:<9} {value}"));
    say(match verdict.exit_code() {
        0 => "Verified: these files, signed by this key, contain these quotes.",
        3 => "Every check passes, but the signer is not one that you trust.",
        _ => "FAILED: do not rely on this bundle.",
    });
    row("Intact", if verdict.intact { "yes" } else { "no" });
    if let Some(fingerprint) = &signer.fingerprint {
        row(
            "Signer",
            &format!("{fingerprint} ({})", if signer.trusted { "trusted" } else { "not trusted" }),
        );
    }
    if let Some(fingerprint) = &signer.sealed_by {
        row("Sealed by", fingerprint);
    }
    if let Some(disclosure) = verdict.disclosure {
        let counts = [
            (claims.warned, "with warnings"),
            (
                claims.withdrawn,
                if claims.withheld.is_some() {
                    "more withdrawn and withheld"
                } else {
                    "more withdrawn"
                },
            ),
        ];
        let rest: String = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!(", {count} {what}"))
            .collect();
        row("Claims", &format!("{} of {} grounded{rest}", claims.grounded, claims.total));
        for (name, tally) in [("Support", &verdict.support), ("Answer", &verdict.answer)] {
            tally.iter().for_each(|tally| row(name, &tally.to_string()));
        }
        row(
            "Captures",
            &match disclosure {
                Disclosure::Full => format!("{}, in full", captures.total),
                Disclosure::Cited => format!(
                    "{}; withheld: {} uncited, and all but the cited sentences of the rest",
                    captures.total, captures.withheld
                ),
            },
        );
    }
    if let Some(lensed) = claims.lensed {
        let is_cited = verdict.disclosure == Some(Disclosure::Cited);
        let limit = if is_cited { "; sources were compared by their quotes only" } else { "" };
        row("Lenses", &format!("{lensed} held to a rule{limit}"));
    }
    if let Some(log) = &verdict.log {
        row("Log", &format!("entry {} of the signer's own", log.index + 1));
    }
    if let Some(stamp) = &verdict.timestamp {
        let state = if stamp.checked {
            "checked"
        } else {
            "unchecked; that takes the authority's --tsa-root"
        };
        row("Timestamp", &format!("{} ({state})", stamp.time));
    }
    if let Some(root) = verdict.root {
        row("Root", &root.to_string());
    }
    verdict.remarks.iter().for_each(|remark| row("Remark", &remark.message));
    verdict.ignored.iter().for_each(|name| row("Ignored", name));
    if verdict.support.is_some() || verdict.answer.is_some() {
        say("A found quote is not a supported statement. The verdicts are the signer's advice.");
    }
    if verdict.exit_code() == 3 {
        say("Get the sender's public key by a way that you trust, and pass it with --signer.");
    } else {
        verdict.problems.iter().for_each(|problem| row("Problem", &problem.message));
    }
}
