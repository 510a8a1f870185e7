//! The tools for many pages at once.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::id::{CaptureId, JobId, RunId};
use crate::net::WebUrl;
use crate::parts::Part;
use crate::person::Hit;
use crate::record::{Artifact, Warning};
use crate::refusal::Code;

tools! {
    /// Search this workspace's past captures and claims (not the web), by their words and then by meaning. Each
    /// hit is a passage that can be quoted as it stands.
    Search -> Searched { name: "waybill_search", title: "Search", effect: Reads }

    /// Queue URLs to be captured later, when the person runs `waybill queue run`. With `job`, show
    /// what came of one. With no input, count the jobs in each state.
    Queue -> Queued { name: "waybill_queue", title: "Queue pages", effect: Records, untrusted: false }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// The words to look for. Double quotes make a phrase.
    pub query: String,
    /// The `next` of an earlier result, to get more.
    pub cursor: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct Searched {
    pub untrusted: Hits,
    /// How many captures and claims were searched by their words only.
    pub unembedded: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// There is more: pass this back as `cursor`.
    pub next: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Hits {
    pub hits: Vec<Hit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flagged: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Queue {
    /// Up to 500 URLs to capture.
    pub urls: Option<Vec<WebUrl>>,
    /// What to keep of each page, as in waybill_capture.
    pub parts: Option<Vec<Part>>,
    /// A job's id, from an earlier call.
    pub job: Option<JobId>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Queued {
    Added { jobs: Vec<JobId>, added: u32 },
    Job(Box<JobReceipt>),
    Counts { pending: u32, running: u32, done: u32, dead: u32, dead_jobs: Vec<JobId> },
}

#[skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct JobReceipt {
    pub job: JobId,
    pub state: JobState,
    pub url: String,
    pub attempts: u32,
    pub added_at: String,
    pub due_at: Option<String>,
    pub ended_at: Option<String>,
    pub run: Option<RunId>,
    pub capture: Option<CaptureId>,
    pub artifacts: Option<Vec<Artifact>>,
    pub warnings: Option<Vec<Warning>>,
    /// Why its last attempt failed.
    pub cause: Option<Cause>,
}

#[derive(Serialize, JsonSchema)]
pub struct Cause {
    pub code: Code,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum JobState {
    Pending,
    Running,
    Done,
    Dead,
}
