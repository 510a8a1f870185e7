//! `waybill secret`.

use serde_json::json;
use waybill_engine::Person;
use waybill_engine::wallet::{SecretName, Vault};
use waybill_shared::net::Origin;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, read_secret, say, say_json};

/// Keep passwords that agents can have typed, and never read
#[derive(clap::Subcommand)]
pub enum Action {
    /// Store one, from the terminal or from standard input
    Add {
        /// What agents call it
        name: SecretName,
        /// The one origin whose password fields may be given it
        #[arg(long)]
        origin: Origin,
    },
    /// Show their names and origins
    List {
        /// As JSON Lines
        #[arg(long)]
        json: bool,
    },
    /// Delete one
    Remove {
        /// Its name
        name: SecretName,
    },
}

pub fn run(action: Action) -> Exit {
    let home = Home::find()?;
    let vault = Vault::open(&home);
    match action {
        Action::Add { name, origin } => {
            let (value, arguments) =
                (read_secret("secret")?, json!({ "name": name.to_string(), "origin": origin }));
            let replaced = Person::open(home)?
                .announce("add_secret", &arguments, || vault.add(&name, origin.clone(), &value))?;
            say(format_args!(
                "{} {name}, for {origin} alone",
                if replaced { "Replaced" } else { "Stored" }
            ));
        }
        Action::List { json } => {
            let all = vault.all()?;
            if all.is_empty() {
                note(
                    "There is no secret yet. Try: waybill secret add NAME --origin https://example.com",
                );
            }
            for (name, secret) in all {
                match json {
                    true => say_json(&json!({ "name": name.to_string(), "origin": secret.origin })),
                    false => say(format_args!("{name}  {}", secret.origin)),
                }
            }
        }
        Action::Remove { name } => {
            Person::open(home)?.announce(
                "remove_secret",
                &json!({ "name": name.to_string() }),
                || vault.remove(&name),
            )?;
            say(format_args!("Removed {name}"));
        }
    }
    Ok(0)
}
