//! `waybill wallet receive`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use waybill_engine::Person;
use waybill_shared::openid::Offered;
use waybill_shared::refusal::Refusal;
use waybill_shared::text::shorten;
use waybill_shared::wallet::Listed;
use waybill_system::home::Home;

use super::input_file::issuers;
use super::terminal::{note, say};

#[derive(clap::Args)]
pub struct Args {
    /// The link from the issuer's page or QR code, in quotes
    offer_uri: String,
    /// The code that the issuer sent apart from the offer
    #[arg(long, value_name = "CODE")]
    tx_code: Option<String>,
    /// Trust only this JWK or certificate [default: the issuer's published keys, or its own chain]
    #[arg(long, value_name = "FILE")]
    issuer: Option<PathBuf>,
    /// Do not ask first. Without a terminal it never asks
    #[arg(long, short)]
    yes: bool,
}

/// None if the person declines.
pub fn take(args: &Args) -> Result<Option<Vec<Listed>>, Refusal> {
    let (person, trusted) =
        (Person::open(Home::find()?)?, args.issuer.as_deref().map(issuers).transpose()?);
    let (offered, mut code) = (person.look_at_offer(&args.offer_uri)?, args.tx_code.clone());
    show(&offered);
    if io::stdin().is_terminal() && !args.yes {
        if !matches!(ask("Receive it? [y/N]").trim().to_lowercase().as_str(), "y" | "yes") {
            note("Nothing was received, and the offer is unspent.");
            return Ok(None);
        }
        code = code.or_else(|| offered.code.as_ref().map(|_| ask("Transaction code:")));
    }
    person.receive(&offered, code.as_deref(), trusted.as_ref()).map(Some)
}

/// An issuer's line break must not start what looks like a row of Waybill's own.
pub fn row(label: &str, text: &str) {
    say(format_args!("  {label:<12} {}", shorten(&text.replace('\n', " "), 160)));
}

fn show(offered: &Offered) {
    say(format_args!("An offer from {}", offered.issuer.as_str().trim_end_matches('/')));
    offered.name.iter().for_each(|name| row("Calls itself", name));
    for credential in &offered.credentials {
        row(
            "Credential",
            &credential.name.as_ref().map_or_else(
                || credential.kind.clone(),
                |name| format!("{name} ({})", credential.kind),
            ),
        );
        credential.claims.chunks(4).for_each(|names| row("With", &names.join(", ")));
    }
    offered.left_out.iter().for_each(|why| row("Left out", why));
    row(
        "Copies",
        &match offered.copies {
            1 => "one, so verifiers can link its proofs".to_owned(),
            copies => format!("{copies}, one for each verifier"),
        },
    );
    offered.code.iter().for_each(|how| row("Needs a code", how));
}

fn ask(question: &str) -> String {
    say(question);
    io::stdin().lines().next().and_then(Result::ok).unwrap_or_default()
}
