//! Ranking by a service. It is sent the instruction and the names of controls, so it is off by default.

mod service;

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use url::Url;
use waybill_shared::net::Origin;
use waybill_shared::refusal::{Code, Refusal};
use waybill_system::web;

use self::service::Service;
use super::contender::Contender;
use super::local::Scored;
use crate::unavailable;

const TRIES: u32 = 3;
/// A service that asks for a longer pause is left for the agent to come back to.
const LONGEST_PAUSE: u64 = 5;
const TIME_LIMIT: Duration = Duration::from_secs(30);
const CHECK: &str = "Check [ranker.remote] in config.toml, or remove it to rank on this machine.";

/// The `[ranker.remote]` section of `config.toml`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Remote {
    pub service: Service,
    model: String,
    url: Option<Endpoint>,
    key_env: Option<Variable>,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "Url")]
struct Endpoint(Url);

/// The name of an environment variable.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Variable(String);

impl Remote {
    pub(super) fn rank<'a>(
        &self,
        instruction: &str,
        mut contenders: Vec<&'a Contender>,
    ) -> Result<Scored<'a>, Refusal> {
        contenders.truncate(self.service.capacity());
        let texts: Vec<_> = contenders.iter().map(|one| one.description.as_str()).collect();
        let answer = self.post(self.service.request(&self.model, instruction, &texts))?;
        let scores = self.service.scores(&answer, &texts).ok_or_else(|| {
            unavailable(format!("the answer of {} is not a ranking", self.service), CHECK)
        })?;
        // Each score is given alone, so it is weighed against its best rival and against "none".
        let odds: Vec<_> = scores.iter().map(|score| score / (1.0 - score).max(1e-4)).collect();
        let confidence = |at: usize| {
            let others = odds.iter().enumerate().filter(|(other, _)| *other != at);
            odds[at] / (1.0 + odds[at] + others.map(|(_, odds)| *odds).fold(0.0, f32::max))
        };
        Ok(contenders.into_iter().enumerate().map(|(at, one)| (one, confidence(at))).collect())
    }

    /// The key, if one is needed. A server of the user's own may need none.
    pub fn key(&self) -> Result<Option<String>, Refusal> {
        let name = match (&self.key_env, &self.url) {
            (Some(Variable(name)), _) => name,
            (None, None) => self.service.usual_variable(),
            (None, Some(_)) => return Ok(None),
        };
        let key = std::env::var(name).unwrap_or_default().trim().to_owned();
        if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            let hint = format!("Set {name} in the environment that starts Waybill.");
            return Err(unavailable(format!("{name} holds no key for {}", self.service), &hint));
        }
        Ok(Some(key))
    }

    fn post(&self, mut body: Value) -> Result<Vec<u8>, Refusal> {
        let (service, key) = (self.service, self.key()?);
        let base = self.url.as_ref().map_or(service.usual_url(), |url| url.0.as_str());
        let url = format!("{}/{}", base.trim_end_matches('/'), service.path(&self.model));
        // A redirect would take the page's text to a place that the user did not name.
        let mut client = web::client().timeout_global(Some(TIME_LIMIT)).max_redirects(0);
        if self.url.as_ref().is_some_and(|url| is_loopback(&url.0)) {
            client = client.proxy(None);
        }
        let client = client.build().new_agent();
        let unreached = |error| match error {
            ureq::Error::Timeout(_) => {
                Refusal::new(Code::Timeout, format!("{service} did not answer in time"), CHECK)
            }
            error => unavailable(format!("cannot reach {service}: {error}"), CHECK),
        };
        let mut attempt = 0;
        loop {
            attempt += 1;
            let mut request = client.post(&url).content_type("application/json");
            if let Some(key) = &key {
                request = request.header("Authorization", format!("Bearer {key}"));
            }
            let mut response = request.send(body.to_string()).map_err(unreached)?;
            let answer = response.body_mut().read_to_vec().map_err(unreached)?;
            let asked = response.headers().get("retry-after");
            let pause = asked.and_then(|pause| pause.to_str().ok()?.parse().ok());
            let pause: u64 = pause.unwrap_or(attempt.into());
            let status = response.status();
            let refusal = match status.as_u16() {
                200..300 => return Ok(answer),
                429 | 500.. if attempt < TRIES && pause <= LONGEST_PAUSE => {
                    std::thread::sleep(Duration::from_secs(pause));
                    continue;
                }
                // LM Studio takes no `json_object`. The prompt asks for JSON too.
                400 | 422
                    if String::from_utf8_lossy(&answer).contains("response_format")
                        && body
                            .as_object_mut()
                            .and_then(|fields| fields.remove("response_format"))
                            .is_some() =>
                {
                    continue;
                }
                429 => Refusal::new(
                    Code::RateLimited,
                    format!("{service} is limiting this key"),
                    format!("Try again in {pause} seconds."),
                ),
                401 | 403 => unavailable(format!("{service} refused the key ({status})"), CHECK),
                _ => unavailable(format!("{service} answered {status}"), CHECK),
            };
            // Some services repeat the key that they refuse.
            let said = String::from_utf8_lossy(&answer).into_owned();
            let said = key.iter().fold(said, |said, key| said.replace(key, "[key]"));
            return Err(refusal.with_untrusted("answer", &said));
        }
    }
}

impl TryFrom<Url> for Endpoint {
    type Error = &'static str;

    fn try_from(url: Url) -> Result<Self, Self::Error> {
        let is_secure = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
        is_secure.then_some(Self(url)).ok_or("the url must be https, or http on this machine")
    }
}

impl TryFrom<String> for Variable {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        let is_plain = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
        let is_name = !name.is_empty() && name.chars().all(is_plain);
        is_name.then_some(Self(name)).ok_or("key_env is a variable's name in capitals, not the key")
    }
}

fn is_loopback(url: &Url) -> bool {
    url.as_str().parse().is_ok_and(|origin: Origin| origin.is_loopback())
}
