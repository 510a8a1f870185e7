//! An issuer's offer, and what its metadata says of it. Looking at one spends nothing.

use std::time::Duration;

use serde_json::Value;
use waybill_shared::net::{AllowList, WebUrl};
use waybill_shared::openid::{Offered, OfferedCredential};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::shorten;

use crate::wallet::web::{Web, address, form, nonconforming, pasted, quoted};

pub const GRANT: &str = "urn:ietf:params:oauth:grant-type:pre-authorized_code";
const PATIENCE: Duration = Duration::from_secs(30);
const MAX_COPIES: u64 = 20;
const MAX_CREDENTIALS: usize = 16;

pub struct Offer {
    pub shown: Offered,
    pub web: Web,
    /// Its pre-authorized grant.
    pub grant: Value,
    pub issuer: Value,
    /// The authorization server's metadata.
    pub server: Value,
}

impl Offer {
    pub fn read(uri: &str, named: &AllowList) -> Result<Self, Refusal> {
        let (offer, web) = document(uri, named)?;
        let url = address(
            offer["credential_issuer"]
                .as_str()
                .ok_or_else(|| not_an_offer("it names no credential_issuer"))?,
        )?;
        let web = web.map_or_else(|| Web::around(Some(url.origin()), named, PATIENCE), Ok)?;
        let unfit = |why: &str| {
            Refusal::new(
                Code::UnsupportedContent,
                format!("Waybill cannot take this offer of {}: {why}", url.origin()),
                "The offer is unspent, so another wallet can take it.",
            )
        };
        let grant = offer["grants"][GRANT].clone();
        if !grant["pre-authorized_code"].is_string() {
            return Err(unfit(
                "it has no pre-authorized code, and wants the wallet to sign you in",
            ));
        }
        let issuer = web.well_known(&url, &["openid-credential-issuer"], "credential_issuer")?;
        if ["credential_request_encryption", "credential_response_encryption"]
            .iter()
            .any(|name| issuer[name]["encryption_required"] == true)
        {
            return Err(unfit("it requires encrypted messages"));
        }
        let listed = issuer["authorization_servers"].as_array().map_or(&[][..], Vec::as_slice);
        let chosen =
            listed.iter().find(|one| **one == grant["authorization_server"]).or(listed.first());
        let server = chosen.and_then(Value::as_str).map_or(Ok(url.clone()), address)?;
        let server = web.well_known(
            &server,
            &["oauth-authorization-server", "openid-configuration"],
            "issuer",
        )?;

        let (mut credentials, mut left_out) = (Vec::new(), Vec::new());
        let ids = offer["credential_configuration_ids"]
            .as_array()
            .filter(|ids| (1..=MAX_CREDENTIALS).contains(&ids.len()));
        for id in ids.ok_or_else(|| {
            unfit(&format!("it has no list of 1 to {MAX_CREDENTIALS} credential_configuration_ids"))
        })? {
            let id = id.as_str().unwrap_or_default();
            match described(id, &issuer["credential_configurations_supported"][id]) {
                Ok(credential) => credentials.push(credential),
                Err(why) => left_out.push(format!("{} {why}", quoted(id))),
            }
        }
        if credentials.is_empty() {
            return Err(unfit(&left_out.join("; ")));
        }
        let shown = Offered {
            uri: format!(
                "openid-credential-offer://?{}",
                form([("credential_offer", offer.to_string().as_str())])
            ),
            issuer: url,
            name: display_name(&issuer),
            credentials,
            left_out,
            copies: issuer["batch_credential_issuance"]["batch_size"]
                .as_u64()
                .unwrap_or(1)
                .clamp(1, MAX_COPIES) as usize,
            code: grant.get("tx_code").filter(|code| code.is_object()).map(how_to_find),
        };
        Ok(Self { shown, web, grant, issuer, server })
    }

    /// `metadata` is the issuer's or the server's.
    pub fn endpoint(&self, metadata: &Value, name: &str) -> Result<WebUrl, Refusal> {
        address(metadata[name].as_str().ok_or_else(|| {
            nonconforming(self.shown.issuer.origin(), &format!("its metadata has no {name}"))
        })?)
    }
}

/// The offer itself, and if it had to be fetched, what it was fetched with.
fn document(uri: &str, named: &AllowList) -> Result<(Value, Option<Web>), Refusal> {
    let link = pasted(uri).ok_or_else(|| not_an_offer("it is not a link"))?;
    if link.query_pairs().any(|(name, _)| name == "client_id") {
        return Err(not_an_offer(
            "it is a verifier's request, which an agent brings with waybill_request_export",
        ));
    }
    let parameter =
        |name: &str| link.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value);
    if let Some(offer) = parameter("credential_offer") {
        return Ok((
            serde_json::from_str(&offer).map_err(|_| not_an_offer("it is damaged or cut short"))?,
            None,
        ));
    }
    let place = address(&parameter("credential_offer_uri").ok_or_else(|| {
        not_an_offer("it has neither credential_offer nor credential_offer_uri")
    })?)?;
    let web = Web::around(Some(place.origin()), named, PATIENCE)?;
    Ok((web.json("offer", &place)?, Some(web)))
}

/// The error says why Waybill cannot hold it.
fn described(id: &str, configuration: &Value) -> Result<OfferedCredential, String> {
    let format = configuration["format"].as_str().ok_or("is not in the issuer's metadata")?;
    let proof = &configuration["proof_types_supported"]["jwt"];
    let lacks = |list: &Value, wanted: &str| {
        list.as_array().is_some_and(|list| !list.is_empty() && !list.contains(&wanted.into()))
    };
    if !["dc+sd-jwt", "vc+sd-jwt"].contains(&format) {
        return Err(format!("is in the format {}, and Waybill reads only SD-JWT", quoted(format)));
    }
    if proof.get("key_attestations_required").is_some()
        || (proof.is_null() && configuration["proof_types_supported"].get("attestation").is_some())
    {
        return Err("needs an attested hardware key, as government wallets have".to_owned());
    }
    if lacks(&proof["proof_signing_alg_values_supported"], "ES256")
        || lacks(&configuration["credential_signing_alg_values_supported"], "ES256")
    {
        return Err("is not signed with ES256".to_owned());
    }
    // The drafts had these members one level up.
    let about = configuration.get("credential_metadata").unwrap_or(configuration);
    let name_of = |claim: &Value| {
        Some(shorten(
            &claim["path"]
                .as_array()?
                .iter()
                .map_while(Value::as_str)
                .collect::<Vec<_>>()
                .join("."),
            128,
        ))
    };
    let mut claims: Vec<_> =
        about["claims"].as_array().into_iter().flatten().filter_map(name_of).take(200).collect();
    claims.dedup();
    let kind = configuration["vct"].as_str().ok_or("has no vct")?.to_owned();
    Ok(OfferedCredential { configuration: id.to_owned(), kind, name: display_name(about), claims })
}

fn how_to_find(code: &Value) -> String {
    let unit = if code["input_mode"] == "text" { "characters" } else { "digits" };
    let length =
        code["length"].as_u64().map(|length| format!(" ({length} {unit})")).unwrap_or_default();
    format!("{}{length}", shorten(code["description"].as_str().unwrap_or_default(), 300))
        .trim()
        .to_owned()
}

/// In English, if it is given in several languages.
fn display_name(metadata: &Value) -> Option<String> {
    let all = metadata["display"].as_array()?;
    let english = all
        .iter()
        .find(|one| one["locale"].as_str().is_some_and(|locale| locale.starts_with("en")));
    Some(shorten(english.or(all.first())?["name"].as_str()?, 200))
}

fn not_an_offer(why: &str) -> Refusal {
    Refusal::new(
        Code::InvalidInput,
        format!("that is not a credential offer: {why}"),
        "Give the whole link from the issuer's page or QR code, like openid-credential-offer://?credential_offer=…",
    )
}
