//! MCP's messages as lines on standard input and output.
//!
//! rmcp's own transport drops a request that it cannot read without a word, which leaves the
//! client waiting, and it has no limit on how many values a line unfolds into.

use std::io::{self, BufRead, Read, Write};

use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use waybill_shared::json_shape::{MAX_BYTES, Shape};
use waybill_shared::refusal::{Code, Refusal};

const CHUNK: u64 = 1 << 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(super) struct Stdio(mpsc::Receiver<ClientJsonRpcMessage>);

impl Stdio {
    /// `gone` is cancelled when the input ends.
    pub fn listen(gone: CancellationToken) -> Self {
        let (sender, receiver) = mpsc::channel(1);
        std::thread::spawn(move || {
            let _gone = gone.drop_guard();
            while let Ok(Some((line, shape))) = read_line(&mut io::stdin().lock()) {
                let is_heard = match shape.check().and_then(|()| parse(&line)) {
                    Ok(message) => sender.blocking_send(message).is_ok(),
                    Err(refusal) => refuse(&shape, &refusal).is_ok(),
                };
                if !is_heard {
                    break;
                }
            }
        });
        Self(receiver)
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        // The line is written whole even if this future is dropped.
        let written = tokio::task::spawn_blocking(move || write_line(&message));
        async { written.await? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// None at the end of the input. What is past the limit is measured, but not kept.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<(Vec<u8>, Shape)>> {
    let (mut line, mut shape, mut chunk) = (Vec::new(), Shape::default(), Vec::new());
    while !chunk.ends_with(b"\n") {
        chunk.clear();
        if input.take(CHUNK).read_until(b'\n', &mut chunk)? == 0 {
            return Ok(None);
        }
        let text = chunk.strip_suffix(b"\n").unwrap_or(&chunk);
        shape.extend(text);
        if shape.bytes <= MAX_BYTES {
            line.extend(text);
        }
    }
    Ok(Some((line, shape)))
}

fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line)).map_err(|error| {
        let message = format!("the request is not a JSON-RPC message: {error}");
        Refusal::new(Code::InvalidInput, message, "Send each as one line of JSON in UTF-8.")
    })
}

/// Only a request is answered: a peer that echoes what it is sent would never stop.
fn refuse(shape: &Shape, refusal: &Refusal) -> io::Result<()> {
    #[derive(Deserialize)]
    struct Request {
        id: RequestId,
        #[serde(rename = "method")]
        _method: String,
    }

    let words = format!("{}. {}", refusal.message, refusal.hint);
    match parse(&shape.outline) {
        Ok(Request { id, .. }) => {
            let error = ErrorData::invalid_request(words, Some(serde_json::json!(refusal)));
            write_line(&ServerJsonRpcMessage::error(error, Some(id)))
        }
        Err(_) if shape.outline.trim_ascii().is_empty() => Ok(()),
        Err(_) => writeln!(io::stderr(), "waybill: ignored a line: {words}").or(Ok(())),
    }
}

fn write_line(message: &ServerJsonRpcMessage) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().lock().write_all(&line)
}
