//! `waybill wallet`.

use std::path::PathBuf;

use jiff::Timestamp;
use waybill_engine::Person;
use waybill_engine::wallet::Wallet;
use waybill_shared::id::CredentialId;
use waybill_shared::refusal::Refusal;
use waybill_shared::wallet::{Listed, Marks, Shown};
use waybill_system::clock;
use waybill_system::home::Home;

use super::input_file::{Wanted, issuers};
use super::offer::row;
use super::terminal::{note, say, say_json};
use super::{Exit, offer};

const CREDENTIAL: Wanted =
    Wanted { name: "credential", hint: "Give the file that the issuer wrote." };

/// Keep credentials, from which you can approve proofs
#[derive(clap::Subcommand)]
pub enum Action {
    /// Make a fresh holder key, and print its public JWK for an issuer
    Key {
        /// Make this many, for a batch, and print them as a JWK Set
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
        count: Option<u8>,
    },
    /// Take a credential that an OpenID4VCI issuer offers
    Receive(offer::Args),
    /// Add a credential that was issued to one of this wallet's keys
    Import {
        /// The credential, bare or in an OpenID4VCI response with several
        file: PathBuf,
        /// Refuse it unless it is signed by this JWK, or under this certificate
        #[arg(long, value_name = "FILE")]
        issuer: Option<PathBuf>,
        #[command(flatten)]
        marks: MarkArgs,
    },
    /// Change which of a credential's claims are private
    Mark {
        /// Its id, from `waybill wallet list`
        id: CredentialId,
        #[command(flatten)]
        marks: MarkArgs,
    },
    /// List the credentials, without their private values
    List {
        /// Print JSON Lines
        #[arg(long)]
        json: bool,
        /// First ask their issuers whether they are revoked
        #[arg(long)]
        check_status: bool,
    },
    /// Delete credentials
    Remove {
        /// Their ids, from `waybill wallet list`
        #[arg(required = true, value_name = "ID")]
        ids: Vec<CredentialId>,
    },
}

#[derive(clap::Args)]
pub struct MarkArgs {
    /// Never disclose this claim [default: what the issuer marked, or else all but booleans]
    #[arg(long, value_name = "CLAIM", value_delimiter = ',')]
    private: Vec<String>,
    /// Let sites ask for this claim
    #[arg(long, value_name = "CLAIM", value_delimiter = ',')]
    disclosable: Vec<String>,
}

pub fn run(action: Action) -> Exit {
    let wallet = Wallet::open(&Home::find()?);
    match action {
        Action::Key { count: None } => say(wallet.new_key()?.to_jwk()),
        Action::Key { count: Some(count) } => {
            let keys = (0..count)
                .map(|_| Ok(wallet.new_key()?.to_jwk()))
                .collect::<Result<Vec<_>, Refusal>>()?;
            say(serde_json::json!({ "keys": keys }));
        }
        Action::Receive(args) => match offer::take(&args)? {
            Some(kept) => {
                kept.iter().for_each(print);
                note(
                    "A site gets no private claim until you run `waybill wallet mark ID --disclosable CLAIM`.",
                );
            }
            None => return Ok(1),
        },
        Action::Import { file, issuer, marks } => {
            let issuers = issuer.map(|path| issuers(&path)).transpose()?;
            wallet
                .import(&CREDENTIAL.read(&file)?, &marks.into(), issuers.as_ref())?
                .iter()
                .for_each(print);
        }
        Action::Mark { id, marks } => print(&wallet.mark(&id, &marks.into())?),
        Action::List { json, check_status } => return list(&wallet, json, check_status),
        Action::Remove { ids } => {
            for id in ids {
                wallet.remove(&id)?;
                note(format_args!("Removed {id}"));
            }
        }
    }
    Ok(0)
}

impl From<MarkArgs> for Marks {
    fn from(MarkArgs { private, disclosable }: MarkArgs) -> Self {
        Self { private, disclosable }
    }
}

fn list(wallet: &Wallet, json: bool, checks_status: bool) -> Exit {
    let mut listing = wallet.list()?;
    if checks_status {
        let person = Person::open(Home::find()?)?;
        listing.credentials = listing
            .credentials
            .iter()
            .map(|listed| person.check_status(&listed.id))
            .collect::<Result<_, _>>()?;
    }
    if listing.credentials.is_empty() && listing.damaged.is_empty() {
        note(
            "No credentials yet. `waybill wallet receive` takes an issuer's offer, and `waybill wallet key` makes a key to have one issued to.",
        );
    }
    for credential in &listing.credentials {
        if json { say_json(credential) } else { print(credential) }
    }
    listing.damaged.iter().for_each(|sentence| note(format_args!("waybill: {sentence}")));
    Ok(u8::from(!listing.damaged.is_empty()))
}

fn print(Listed { id, metadata, claims, private, always, batch, status, source, .. }: &Listed) {
    let shown = |Shown { name, value }: &Shown| format!("{name} = {value}");
    let now = clock::seconds();
    let validity = match (metadata.not_before, metadata.expires_at) {
        (_, Some(end)) if end <= now => format!("no: expired on {}", date(end)),
        (Some(start), _) if start > now => format!("not until {}", date(start)),
        (_, Some(end)) => format!("until {}", date(end)),
        (_, None) => "without end".to_owned(),
    };
    say(id);
    row("Type", &format!("{} ({})", metadata.kind, metadata.format));
    row("Issuer", &metadata.issuer);
    source.iter().for_each(|source| row("Received", &format!("from {source}")));
    row("Valid", &validity);
    if let Some(status) = status {
        row(
            "Status",
            &status.checked_at.map_or_else(
                || status.to_string(),
                |time| format!("as of {}, {status}", date(time)),
            ),
        );
    }
    if let Some(batch) = batch {
        row(
            "Copies",
            &format!("{} of {} unused; each verifier gets its own", batch.unused, batch.copies),
        );
        batch.warning().iter().for_each(|warning| row("", warning));
    }
    claims.iter().for_each(|claim| row("Disclosable", &shown(claim)));
    for (name, instead) in private {
        match instead.join(", ") {
            instead if instead.is_empty() => row("Private", name),
            instead => row("Private", &format!("{name} (instead: {instead})")),
        }
    }
    always.iter().for_each(|field| row("Always shown", &shown(field)));
}

fn date(seconds: i64) -> String {
    Timestamp::from_second(seconds)
        .map_or_else(|_| seconds.to_string(), |time| time.strftime("%Y-%m-%d").to_string())
}
