//! A made-up fellowship that asks for more than it needs, and a made-up student to apply for it.

mod fellowship;
pub mod sample;
mod server;

use serde_json::Value;
use waybill_engine::Person;
use waybill_engine::consent::sites;
use waybill_engine::wallet::Wallet;
use waybill_shared::credential::{Record, SecretKey};
use waybill_shared::id::CredentialId;
use waybill_shared::net::{Origin, Pattern};
use waybill_shared::person::Site;
use waybill_shared::refusal::Refusal;
use waybill_shared::session::Access;
use waybill_shared::wallet::{Format, Marks};
use waybill_system::home::Home;
use waybill_system::{clock, random};

use self::fellowship::Fellowship;
pub use self::server::broken;

/// A demo that is being served. What it added to the home folder goes when it is dropped.
pub struct Demo {
    pub origin: Origin,
    /// The student's record, and the same as an SD-JWT, which is all that the standard way can ask for.
    pub credentials: Vec<CredentialId>,
    person: Person,
}

impl Demo {
    /// Issues the student's credential into the wallet, allows the site, and starts serving it.
    pub fn start(home: Home, format: Format) -> Result<Self, Refusal> {
        let (listener, origin) = server::listen()?;
        let (wallet, person, university) =
            (Wallet::open(&home), Person::open(home)?, SecretKey::generate(random::bytes));
        // Each demo has an issuer of its own, so that none is offered another's credential.
        let issuer = format!("https://university.example/demo-{}", origin.port());
        let issue = |issuer: &str, kind: &str, format| {
            let mut record: Value = include_str!("student.json").parse().map_err(broken)?;
            (record["issuer"], record["type"]) = (issuer.into(), kind.into());
            let record: Record = record.to_string().parse().map_err(broken)?;
            let issued = record
                .issue(format, &university, &wallet.new_key()?, clock::seconds(), &random::salt())
                .map_err(broken)?;
            Ok::<_, Refusal>(wallet.import(&issued, &Marks::default(), None)?.remove(0).id)
        };
        let mut demo = Self { origin, credentials: Vec::new(), person };
        demo.credentials.push(issue(&issuer, "synthetic-student", format)?);
        let card = fellowship::card_type(&issuer);
        demo.credentials.push(issue(&format!("{issuer}/standard"), &card, Format::SdJwt)?);

        let site = Site {
            access: Access::Act,
            wallet: true,
            ..sites::readable(Pattern::Origin(demo.origin.clone()))
        };
        demo.person.allow(&site)?;
        let fellowship = Fellowship::new(demo.origin.clone(), issuer, university.public());
        server::serve(listener, server::site(fellowship)).map_err(broken)?;
        Ok(demo)
    }
}

impl Drop for Demo {
    fn drop(&mut self) {
        // The person may have removed any of them already.
        for credential in &self.credentials {
            let _ = Wallet::open(&self.person.home).remove(credential);
        }
        let _ = self.person.disallow(&Pattern::Origin(self.origin.clone()));
    }
}
