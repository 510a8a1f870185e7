//! The least revealing answer to a standard verifier.

use std::collections::BTreeSet;

use super::ReasonCode::*;
use super::policy::is_within;
use super::{Reason, Situation, offer, purpose_reason, stranger};
use crate::openid::dcql::{CredentialQuery, CredentialSet};
use crate::openid::{Answer, Inquiry};
use crate::wallet::{Holding, Mismatch, PLAIN_MEMBERS};

/// What it reveals to show one more credential at all, in the unit of [`Holding::weights`].
const CREDENTIAL_WEIGHT: u32 = 5;

/// Why the person is not asked, whatever the wallet holds. `purpose` is an agent's.
pub fn bars(inquiry: &Inquiry, purpose: Option<&str>, situation: &Situation) -> Vec<Reason> {
    if let Some(why) = stranger(&inquiry.verifier, situation) {
        return vec![WrongAudience.because(why)];
    }
    let (stated, policy) = (inquiry.query.purpose(), &situation.policy);
    let unstated = || {
        (!policy.allows_purpose(stated.as_deref().unwrap_or_default())).then(|| {
            WrongPurpose
                .because("the person's policy needs a purpose that the verifier does not state")
        })
    };
    let replayed = situation.nonce_used.then(|| {
        InvalidNonce
            .because("a proof with this nonce was released; get a fresh request from the verifier")
    });
    purpose
        .map_or_else(unstated, |purpose| purpose_reason(purpose, policy))
        .into_iter()
        .chain(replayed)
        .collect()
}

/// Of the sets that the verifier would take, that which reveals least. What is optional is left out.
pub fn answer(
    inquiry: &Inquiry,
    situation: &Situation,
    mismatches: &[Mismatch],
) -> Result<Vec<Answer>, Vec<Reason>> {
    let query = &inquiry.query;
    let best: Vec<_> = query
        .credentials
        .iter()
        .filter_map(|wanted| least(wanted, situation, mismatches))
        .collect();
    let find = |id: &String| best.iter().find(|(_, answer)| answer.query == *id);
    let (mut sets, optional): (Vec<_>, Vec<_>) =
        query.sets().into_iter().partition(CredentialSet::is_required);
    if sets.is_empty() {
        sets.push(CredentialSet {
            options: optional.into_iter().flat_map(|set| set.options).collect(),
            required: None,
            purpose: None,
        });
    }
    // Those with no choice come first, since what they reveal is then free to the others.
    sets.sort_by_key(|set| {
        set.options.iter().filter(|option| option.iter().all(|id| find(id).is_some())).count()
    });
    let mut chosen = BTreeSet::new();
    for set in &sets {
        let cost = |option: &[String]| {
            option
                .iter()
                .filter(|id| !chosen.contains(id))
                .map(|id| Some(find(id)?.0))
                .sum::<Option<u32>>()
        };
        let cheapest = set
            .options
            .iter()
            .filter_map(|option| Some((cost(option)?, option)))
            .min_by_key(|(cost, _)| *cost);
        chosen.extend(cheapest.ok_or_else(|| shortfall(inquiry, situation))?.1);
    }
    Ok(best
        .iter()
        .map(|(_, answer)| answer.clone())
        .filter(|answer| chosen.contains(&answer.query))
        .collect())
}

/// Of equals, the verifier's favourite, and then the credential that lasts longest.
fn least(
    wanted: &CredentialQuery,
    situation: &Situation,
    mismatches: &[Mismatch],
) -> Option<(u32, Answer)> {
    let mut holdings: Vec<_> = suitable(wanted, situation).collect();
    holdings
        .sort_by_key(|holding| std::cmp::Reverse(holding.metadata.expires_at.unwrap_or(i64::MAX)));
    let answer = |option: &[usize], holding: &Holding| {
        let is_unmet = |one: &Mismatch| {
            one.credential == holding.id
                && one.query == wanted.id
                && one.claim.is_none_or(|claim| option.contains(&claim))
        };
        let names = option
            .iter()
            .map(|claim| wanted.claims[*claim].name())
            .filter(|name| !is_plain(holding, name));
        let claims = Vec::from_iter(names.collect::<BTreeSet<_>>());
        (!mismatches.iter().any(is_unmet)
            && claims.iter().all(|name| offer::offers(holding, &situation.policy, name)))
        .then(|| {
            (
                weight(holding, &claims),
                Answer { query: wanted.id.clone(), credential: holding.id.clone(), claims },
            )
        })
    };
    let options = wanted.options();
    options
        .iter()
        .flat_map(|option| holdings.iter().filter_map(|holding| answer(option, holding)))
        .min_by_key(|(weight, _)| *weight)
}

fn suitable<'a>(
    wanted: &'a CredentialQuery,
    situation: &'a Situation,
) -> impl Iterator<Item = &'a Holding> {
    situation.holdings.iter().filter(|holding| {
        holding.metadata.is_valid(situation.now) && wanted.takes(&holding.metadata)
    })
}

/// Whether it is about the credential itself, and so in every proof.
fn is_plain(holding: &Holding, name: &str) -> bool {
    PLAIN_MEMBERS.contains(&name)
        && !holding.claims.contains_key(name)
        && !holding.private.contains_key(name)
}

fn weight(holding: &Holding, claims: &[String]) -> u32 {
    let names: Vec<_> =
        claims.iter().flat_map(|name| holding.claims[name].iter().chain([name])).collect();
    let revealed =
        holding.weights.iter().filter(|(leaf, _)| names.iter().any(|name| is_within(leaf, name)));
    CREDENTIAL_WEIGHT + revealed.map(|(_, weight)| weight).sum::<u32>()
}

fn shortfall(inquiry: &Inquiry, situation: &Situation) -> Vec<Reason> {
    let (mut private, mut excluded) = (BTreeSet::new(), BTreeSet::new());
    for wanted in &inquiry.query.credentials {
        for name in wanted.claims.iter().map(|claim| claim.name()) {
            if suitable(wanted, situation).any(|holding| holding.private.contains_key(&name)) {
                private.insert(name);
            } else if !situation.policy.allows_claim(&name) {
                excluded.insert(name);
            }
        }
    }
    let named = [
        (private, RawFields, "these stay private unless the person makes them disclosable"),
        (excluded, NotMinimal, "the person's policy for this audience excludes"),
    ];
    let named = named
        .into_iter()
        .filter(|(names, ..)| !names.is_empty())
        .map(|(names, code, why)| code.because(format!("{why}: {:?}", Vec::from_iter(names))));
    named
        .chain([NothingToOffer
            .because("no valid credential can give a set of claims that the verifier would take")])
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::id::CredentialId;
    use crate::openid::dcql::Query;

    /// The wallet has a credential `a` and a credential `b`, alike but for their type.
    fn chosen(query: &Value) -> Result<Vec<String>, Vec<String>> {
        let holding = |kind: &str| {
            let claims = json!({ "adult": [], "enrolled": [], "city": [], "packed": ["city"] });
            let id = CredentialId::from_random(std::array::from_fn(|_| kind.as_bytes()[0]));
            let weights = json!({ "adult": 1, "enrolled": 1, "city": 20, "packed": 1 });
            serde_json::from_value(json!({ "id": id, "format": "sd-jwt", "issuer": "i", "type": kind, "claims": claims, "private": { "born": [] }, "weights": weights })).unwrap()
        };
        let situation =
            Situation { holdings: vec![holding("a"), holding("b")], ..Situation::default() };
        let inquiry = serde_json::from_value(json!({ "verifier": "https://a.example", "audience": "", "nonce": "", "query": Query::parse(query).unwrap() })).unwrap();
        let answers = answer(&inquiry, &situation, &[]).map_err(|reasons| {
            Vec::from_iter(reasons.iter().map(|reason| reason.code.to_string()))
        })?;
        Ok(answers
            .iter()
            .map(|answer| format!("{}: {}", answer.query, answer.claims.join(" ")))
            .collect())
    }

    fn wanted(id: &str, sets: &[&[&str]]) -> Value {
        let claims = Vec::from_iter(
            BTreeSet::from_iter(sets.concat())
                .into_iter()
                .map(|name| json!({ "id": name, "path": [name] })),
        );
        json!({ "id": id, "format": "dc+sd-jwt", "meta": { "vct_values": [id] }, "claims": claims, "claim_sets": sets })
    }

    #[test]
    fn the_set_of_claims_that_tells_least_is_taken_and_never_a_private_one() {
        let of = |sets: &[&[&str]]| chosen(&json!({ "credentials": [wanted("a", sets)] }));
        assert_eq!(
            of(&[&["born"], &["city"], &["packed"], &["adult", "enrolled"]]).unwrap(),
            ["a: adult enrolled"]
        );
        assert_eq!(of(&[&["enrolled"], &["adult"]]).unwrap(), ["a: enrolled"]);
        assert_eq!(
            of(&[&["adult", "born"], &["unknown"]]).unwrap_err(),
            ["raw_fields", "nothing_to_offer"]
        );
    }

    #[test]
    fn optional_credentials_stay_and_what_leaves_anyway_is_used_again() {
        let credentials =
            [wanted("a", &[&["city"]]), wanted("b", &[&["adult"]]), wanted("c", &[&["adult"]])];
        let of =
            |sets: Value| chosen(&json!({ "credentials": credentials, "credential_sets": sets }));
        assert_eq!(of(json!([{ "options": [["c"], ["a"], ["b"]] }, { "options": [["a"]], "required": false }])).unwrap(), ["b: adult"]);
        assert_eq!(
            of(json!([{ "options": [["b"], ["a"]] }, { "options": [["a"]] }])).unwrap(),
            ["a: city"]
        );
        assert_eq!(of(Value::Null).unwrap_err(), ["nothing_to_offer"]);
    }
}
