//! `waybill proof`: the side of a site that receives proofs.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use waybill_engine::wallet::fetch_status_list;
use waybill_shared::credential::{Accepted, Fault, Verdict, Verifier};
use waybill_shared::digest::Sha256;
use waybill_shared::refusal::Refusal;
use waybill_shared::wallet::Status;
use waybill_system::home::{Draft, Home};
use waybill_system::{clock, home};

use super::Exit;
use super::input_file::{Wanted, issuers};
use super::terminal::{note, say, say_json};
use crate::built::VERIFIER;

const PROOF: Wanted =
    Wanted { name: "proof", hint: "Give the proof as the agent got it, alone or in its result." };
const REQUEST: Wanted =
    Wanted { name: "request", hint: "Give the agent's request that the person approved, as JSON." };

/// Verify proofs, as the site that asked for them
#[derive(clap::Subcommand)]
pub enum Action {
    /// Check that a proof answers a request exactly; success spends the nonce
    Verify(VerifyArgs),
    /// Write the same verifier as a WASM module, for a site's server or page
    Verifier {
        /// The folder to write it into
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// The proof, bare or in the export tool's JSON result
    file: PathBuf,
    /// The input of request_export that it should answer
    #[arg(long, value_name = "REQUEST.json")]
    request: PathBuf,
    /// The issuer's public key, a JWK Set, or certificates
    #[arg(long, value_name = "FILE")]
    issuer: PathBuf,
    /// Fetch the credential's status list, and reject it unless that says it is valid
    #[arg(long)]
    check_status: bool,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(action: &Action) -> Exit {
    match action {
        Action::Verify(args) => verify(args),
        Action::Verifier { output } => write_verifier(output),
    }
}

fn verify(args: &VerifyArgs) -> Exit {
    let verifier = Verifier::new(&REQUEST.read(&args.request)?, issuers(&args.issuer)?)
        .map_err(|error| REQUEST.unusable(&args.request, error))?;
    let (proof, now) = (PROOF.read(&args.file)?, clock::seconds());
    let mut verdict = if args.check_status {
        verifier.verify_with_status(&proof, now, fetch_status_list)
    } else {
        verifier.verify(&proof, now)
    };
    if let Some(accepted) = verdict.accepted()
        && !spend(accepted)?
    {
        verdict = Verdict::replayed();
    }
    let unreadable = verdict.problems().iter().find(|problem| problem.code == Fault::Unreadable);
    match unreadable {
        _ if args.json => say_json(&verdict),
        Some(problem) => return Err(PROOF.unusable(&args.file, problem)),
        None => print(&verdict),
    }
    Ok(if unreadable.is_some() { 2 } else { u8::from(verdict.accepted().is_none()) })
}

/// Whether this call was the one to spend the nonce. Of many that create one file, one succeeds.
///
/// The file outlives the proof, since a holder could make a later proof with the same nonce.
fn spend(Accepted { audience, nonce, .. }: &Accepted) -> Result<bool, Refusal> {
    let home = Home::find()?;
    home.create()?;
    let folder = home.path().join("spent-nonces");
    let path = folder.join(Sha256::of(format!("{audience} {nonce}")).to_string());
    home::private_folder(&folder).map_err(|error| home::failed("create", &folder, &error))?;
    match Draft::new(&path).and_then(Draft::create) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(home::failed("write", &path, &error)),
    }
}

fn print(verdict: &Verdict) {
    let row =
        |label: &str, text: &str| say(format_args!("  {label:<8} {}", text.replace('\n', " ")));
    let Some(Accepted { claims, credential, audience, status, .. }) = verdict.accepted() else {
        say("REJECTED: do not rely on this proof.");
        for problem in verdict.problems() {
            row("Problem", &format!("{} [{}]", problem.message, problem.code));
        }
        return;
    };
    say("Verified: the issuer signed these values, and their holder approved this use.");
    row("Issuer", &credential.issuer);
    row("Type", &format!("{} ({})", credential.kind, credential.format));
    row("Audience", &audience.to_string());
    match status {
        Some(Status::Valid) => row("Status", "not revoked"),
        Some(_) => row("Status", "unchecked: its issuer may have revoked it. --check-status asks."),
        None => {}
    }
    claims.iter().for_each(|(name, value)| row("Claim", &format!("{name} = {value}")));
}

fn write_verifier(folder: &Path) -> Exit {
    fs::create_dir_all(folder).map_err(|error| home::failed("create", folder, &error))?;
    for (name, content) in VERIFIER {
        // Node takes a .js file for a module only where a package.json says so.
        let name = name.replace(".js", ".mjs").replace(".d.ts", ".d.mts");
        let path = folder.join(name);
        fs::write(&path, content).map_err(|error| home::failed("write", &path, &error))?;
    }
    note(format_args!("Wrote the verifier. Import {}.", folder.join("verifier.mjs").display()));
    Ok(0)
}
