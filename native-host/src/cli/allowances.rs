//! `waybill allowances`.

use waybill_engine::Person;
use waybill_shared::person::Allowance;
use waybill_system::home::Home;

use super::Exit;
use super::terminal::{note, say, say_json};

/// List the kinds of request that you let agents' pages send without a question
#[derive(clap::Args)]
pub struct Args {
    /// Be asked again about the one with this number
    #[arg(long, value_name = "NUMBER")]
    remove: Option<i64>,
    /// List as JSON Lines
    #[arg(long, conflicts_with = "remove")]
    json: bool,
}

pub fn run(args: &Args) -> Exit {
    let person = Person::open(Home::find()?)?;
    if let Some(number) = args.remove {
        say(format_args!("You will be asked again about {}", person.ask_again(number)?));
        return Ok(0);
    }
    let all = person.ledger.read(|tx| Ok(tx.allowances()?))?;
    if all.is_empty() {
        note("Every write asks you. When one does, you can allow its kind.");
    }
    all.iter().for_each(|one| if args.json { say_json(one) } else { say(described(one)) });
    Ok(0)
}

fn described(Allowance { id, kind, session }: &Allowance) -> String {
    let term = session.as_ref().map_or("always".to_owned(), |session| format!("for {session}"));
    format!("{id}  on {}, {term}: {kind}", kind.site)
}
