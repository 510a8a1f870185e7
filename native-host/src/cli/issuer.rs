//! `waybill issuer`.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use waybill_shared::credential::{PublicKey, Record, SecretKey};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wallet::Format;
use waybill_system::home::Draft;
use waybill_system::{clock, home, random};

use super::Exit;
use super::input_file::Wanted;
use super::terminal::note;

const RECORD: Wanted = Wanted {
    name: "record",
    hint: r#"A record is like {"issuer": "https://example.edu", "type": "student", "valid_days": 365, "claims": {"adult": true}, "private": {"born": {"value": "2001-02-03", "instead": ["adult"]}}}."#,
};
const KEY: Wanted = Wanted {
    name: "issuer's key",
    hint: "Give the KEY that `waybill issuer keygen -o KEY` wrote, not KEY.pub.",
};
const HOLDER: Wanted = Wanted {
    name: "holder's key",
    hint: "Give a file with what `waybill wallet key` printed on the holder's machine.",
};

/// Act as an issuer of credentials
#[derive(clap::Subcommand)]
pub enum Action {
    /// Make a P-256 key; its public JWK, for verifiers, goes to KEY.pub
    Keygen {
        /// The key to write
        #[arg(short, long, value_name = "KEY")]
        output: PathBuf,
    },
    /// Sign a record as a credential for one holder
    Issue(IssueArgs),
}

#[derive(clap::Args)]
pub struct IssueArgs {
    /// The issuer's name, the type, the claims and the private fields
    #[arg(value_name = "RECORD.json")]
    record: PathBuf,
    /// The issuer's key
    #[arg(long)]
    key: PathBuf,
    /// The holder's public key, from `waybill wallet key`. A set of keys gets a batch
    #[arg(long, value_name = "JWK_FILE")]
    holder: PathBuf,
    /// Waybill's Merkle format, or SD-JWT VC
    #[arg(long, default_value = "merkle", value_parser = format())]
    format: Format,
    /// The credential to write. It holds the private values too
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(action: &Action) -> Exit {
    match action {
        Action::Keygen { output } => keygen(output),
        Action::Issue(args) => issue(args),
    }
}

fn keygen(path: &Path) -> Exit {
    let key = SecretKey::generate(random::bytes);
    let public_path = path.with_added_extension("pub");
    let draft = |path: &Path, jwk: serde_json::Value| {
        Draft::with_bytes(path, format!("{jwk}\n").as_bytes())
            .map_err(|error| home::failed("write", path, &error))
    };
    let (secret, public) =
        (draft(path, key.to_secret_jwk())?, draft(&public_path, key.public().to_jwk())?);
    secret.create().map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => Refusal::new(
            Code::InvalidInput,
            format!("{} exists, and a key is never overwritten", path.display()),
            "Give another name, or delete that file first.",
        ),
        _ => home::failed("write", path, &error),
    })?;
    public.replace().map_err(|error| home::failed("write", &public_path, &error))?;
    note(format_args!("Wrote {}. Give verifiers {}.", path.display(), public_path.display()));
    Ok(0)
}

fn issue(args: &IssueArgs) -> Exit {
    let record: Record = RECORD.parse(&args.record)?;
    let key = KEY.parse(&args.key)?;
    let holders = PublicKey::all_in(&HOLDER.read(&args.holder)?)
        .map_err(|error| HOLDER.unusable(&args.holder, error))?;
    let output = &args.output;
    let inputs = [&args.record, &args.key, &args.holder].map(|path| fs::canonicalize(path).ok());
    if fs::canonicalize(output).is_ok_and(|output| inputs.contains(&Some(output))) {
        let message = format!("{} is one of the inputs", output.display());
        return Err(Refusal::new(Code::InvalidInput, message, "Give -o another name."));
    }
    // The second of its issue would link the copies of a batch.
    let now = clock::seconds();
    let now = if holders.len() > 1 { now - now % 86_400 } else { now };
    let copies =
        holders.iter().map(|holder| record.issue(args.format, &key, holder, now, &random::salt()));
    let copies = copies
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| RECORD.unusable(&args.record, error))?;
    let credential = match &copies[..] {
        [only] => only.clone(),
        all => json!({ "credentials": Vec::from_iter(all.iter().map(|copy| json!({ "credential": copy }))) }).to_string(),
    };
    Draft::with_bytes(output, format!("{credential}\n").as_bytes())
        .and_then(Draft::replace)
        .map_err(|error| home::failed("write", output, &error))?;
    note(format_args!(
        "Wrote {}. Its holder adds it with `waybill wallet import`.",
        output.display()
    ));
    Ok(0)
}

pub fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["merkle", "sd-jwt"])
        .map(|name| if name == "merkle" { Format::Merkle } else { Format::SdJwt })
}
