//! `waybill wallet`.

use std::path::PathBuf;

use jiff::Timestamp;
use waybill_engine::wallet::Wallet;
use waybill_shared::id::CredentialId;
use waybill_shared::text::shorten;
use waybill_shared::wallet::{Listed, Marks, Shown};
use waybill_system::clock;
use waybill_system::home::Home;

use super::Exit;
use super::input_file::{ISSUER_KEY, Wanted};
use super::terminal::{note, say, say_json};

const CREDENTIAL: Wanted =
    Wanted { name: "credential", hint: "Give the file that the issuer wrote." };

/// Keep credentials, from which you can approve proofs
#[derive(clap::Subcommand)]
pub enum Action {
    /// Make a fresh holder key, and print its public JWK for an issuer
    Key,
    /// Add a credential that was issued to one of this wallet's keys
    Import {
        /// The credential, bare or in an OpenID4VCI response
        file: PathBuf,
        /// Refuse it unless this key signed it
        #[arg(long, value_name = "JWK_FILE")]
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
        Action::Key => say(wallet.new_key()?.to_jwk()),
        Action::Import { file, issuer, marks } => {
            let issuers = issuer.map(|path| ISSUER_KEY.parse(&path)).transpose()?;
            print(&wallet.import(&CREDENTIAL.read(&file)?, &marks.into(), issuers.as_ref())?);
        }
        Action::Mark { id, marks } => print(&wallet.mark(&id, &marks.into())?),
        Action::List { json } => return list(&wallet, json),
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

fn list(wallet: &Wallet, json: bool) -> Exit {
    let listing = wallet.list()?;
    if listing.credentials.is_empty() && listing.damaged.is_empty() {
        note("No credentials yet. `waybill wallet key` makes a key to have one issued to.");
    }
    for credential in &listing.credentials {
        if json { say_json(credential) } else { print(credential) }
    }
    listing.damaged.iter().for_each(|sentence| note(format_args!("waybill: {sentence}")));
    Ok(u8::from(!listing.damaged.is_empty()))
}

fn print(Listed { id, metadata, claims, private, always, .. }: &Listed) {
    // An issuer's line break must not start what looks like a row of Waybill's own.
    let row = |label: &str, text: &str| {
        say(format_args!("  {label:<12} {}", shorten(&text.replace('\n', " "), 160)));
    };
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
    row("Valid", &validity);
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
