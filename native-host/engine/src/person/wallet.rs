//! The person's dealings with issuers.

use serde_json::json;
use waybill_shared::credential::Issuers;
use waybill_shared::id::CredentialId;
use waybill_shared::openid::Offered;
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::wallet::Listed;

use super::Person;
use crate::consent::sites;
use crate::openid::issuance;
use crate::openid::offer::Offer;
use crate::wallet::Wallet;

impl Person {
    pub fn look_at_offer(&self, uri: &str) -> Result<Offered, Refusal> {
        Ok(Offer::read(uri, &sites::named(&self.ledger, &self.home)?)?.shown)
    }

    /// Takes an offer, if it is still as the person was `shown` it.
    pub fn receive(
        &self,
        shown: &Offered,
        code: Option<&str>,
        trusted: Option<&Issuers>,
    ) -> Result<Vec<Listed>, Refusal> {
        self.announce("receive_credential", &json!({ "origin": shown.issuer.origin() }), || {
            let offer = Offer::read(&shown.uri, &sites::named(&self.ledger, &self.home)?)?;
            if offer.shown != *shown {
                return Err(Refusal::new(
                    Code::NotGranted,
                    "the issuer has changed what it offers",
                    "Look at the offer again.",
                ));
            }
            let kept = issuance::take(&offer, code, trusted, &Wallet::open(&self.home))?;
            kept.iter().map(|listed| self.check_status(&listed.id)).collect()
        })
    }

    /// Asks the credential's issuer whether it has taken it back.
    pub fn check_status(&self, id: &CredentialId) -> Result<Listed, Refusal> {
        let wallet = Wallet::open(&self.home);
        wallet.check_status(id, &sites::named(&self.ledger, &self.home)?, 0)?;
        wallet.listed(id)
    }
}
