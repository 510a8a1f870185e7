//! Reads the words in a picture, with the `tesseract` program.

use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use waybill_shared::capture::{File, NewCapture};
use waybill_shared::record::{Derived, Provenance};
use waybill_shared::refusal::{Code, Refusal};
use waybill_shared::text::{Mark, MarkKind, shorten};
use waybill_verifier::derive;
use waybill_verifier::derive::ocr::{Reading, Word};
use waybill_verifier::derive::{Method, one_line};

use super::image;
use super::offshoot::Offshoot;

const MAX_PIXELS: u64 = 64_000_000;
/// For one picture. The pictures of a capture are not started on after this either.
const TIME_LIMIT: Duration = Duration::from_secs(90);

/// The program, known to have the language.
pub struct Reader {
    program: PathBuf,
    engine: String,
    language: String,
}

impl Reader {
    /// `language` is like `eng`, or `eng+deu`.
    pub fn find(language: Option<&str>) -> Result<Self, Refusal> {
        let program = which::which("tesseract").map_err(|_| {
            let hint =
                "Ask the person to install it: tesseract-ocr on Debian, tesseract elsewhere.";
            Refusal::new(Code::OcrUnavailable, "the tesseract program is not on PATH", hint)
        })?;
        let language = language.unwrap_or("eng").to_owned();
        let mut reader = Self { program, engine: String::new(), language };
        reader.engine =
            one_line(reader.run(&["--version"], &[])?.lines().next().unwrap_or_default());
        let listed = reader.run(&["--list-langs"], &[])?;
        let installed: Vec<_> = listed.lines().skip(1).map(str::trim).collect();
        if !reader.language.split('+').all(|language| installed.contains(&language)) {
            let message = format!("tesseract has no language {:?}", shorten(&reader.language, 60));
            let hint = format!("It has {}. The person can install others.", installed.join(", "));
            return Err(Refusal::new(Code::InvalidInput, message, shorten(&hint, 2000)));
        }
        Ok(reader)
    }

    /// The words of one picture of a capture.
    pub fn read(&self, picture: &File, source: &Provenance) -> Result<Offshoot, Refusal> {
        let name = &picture.artifact.name;
        let invalid = |what: &str| {
            Refusal::new(Code::InvalidInput, format!("{name} {what}"), "Name another picture.")
        };
        // Tesseract takes what is no picture for a list of files to read.
        let (width, height) =
            image::size(&picture.content).ok_or_else(|| invalid("is not a PNG or JPEG"))?;
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(invalid("has over 64 million pixels"));
        }
        let arguments = ["stdin", "stdout", "-l", &self.language, "-c", "tessedit_create_tsv=1"];
        let words = words(&self.run(&arguments, &picture.content)?);
        let total: usize = words.iter().map(|word| usize::from(word.confidence)).sum();
        let reading = Reading {
            engine: self.engine.clone(),
            language: self.language.clone(),
            confidence: (total / words.len().max(1)) as u8,
            words,
        };
        let json = format!("{}\n", serde_json::json!(reading)).into_bytes();
        let method = format!("{} -l {}", self.engine, self.language);
        let file = derive::noted(File::new("ocr.json", "application/json", json), picture, &method);
        let mut offshoot = Offshoot::new(Derived::OCR, name, derive::make(Method::OcrLines, &file))
            .ok_or_else(|| invalid("has no words that tesseract could read"))?;
        offshoot.files.push(file);
        let all = |kind| Mark { kind, start: 0, end: offshoot.page.text.len() };
        let mut marks = vec![all(MarkKind::Preformatted)];
        // A picture does not say which of its words the agent put there.
        let is_agents = |code: &str| ["agent_supplied", "agent_typed"].contains(&code);
        if source.warnings.iter().any(|warning| is_agents(&warning.code)) {
            marks.push(all(MarkKind::Editable));
        }
        offshoot.page.marks = marks;
        Ok(offshoot)
    }

    /// Reads the pictures that [`chosen`] picks. Gives the last failure too.
    pub(super) fn read_all(
        &self,
        capture: &NewCapture,
        wanted: Option<&str>,
    ) -> (Vec<Offshoot>, Option<Refusal>) {
        let names: Vec<_> = capture.files.iter().map(|file| file.artifact.name.as_str()).collect();
        let names = match chosen(&names, wanted) {
            Ok(names) => names,
            Err(refusal) => return (Vec::new(), Some(refusal)),
        };
        let (started, mut read, mut failure) = (Instant::now(), Vec::new(), None);
        for file in capture.files.iter().filter(|file| names.contains(&&*file.artifact.name)) {
            if started.elapsed() > TIME_LIMIT {
                return (read, Some(failed(&io::ErrorKind::TimedOut.into())));
            }
            match self.read(file, &capture.provenance) {
                Ok(offshoot) => read.push(offshoot),
                Err(refusal) => failure = Some(refusal),
            }
        }
        (read, failure)
    }

    /// Through files with no name, so that neither side waits for the other and nothing is left behind.
    fn run(&self, arguments: &[&str], input: &[u8]) -> Result<String, Refusal> {
        let run = || {
            let (mut stdin, mut stdout) = (tempfile::tempfile()?, tempfile::tempfile()?);
            stdin.write_all(input)?;
            stdin.rewind()?;
            let mut command = Command::new(&self.program);
            // Its threads spin, which is far slower on a busy machine.
            command.args(arguments).env("OMP_THREAD_LIMIT", "1").stdin(stdin);
            command.stdout(stdout.try_clone()?).stderr(std::process::Stdio::null());
            let (mut child, started) = (command.spawn()?, Instant::now());
            let status = loop {
                match child.try_wait()? {
                    Some(status) => break status,
                    None if started.elapsed() > TIME_LIMIT => {
                        child.kill().and_then(|()| child.wait())?;
                        return Err(io::ErrorKind::TimedOut.into());
                    }
                    None => std::thread::sleep(Duration::from_millis(5)),
                }
            };
            if !status.success() {
                return Err(io::Error::other(status.to_string()));
            }
            let mut said = Vec::new();
            stdout.rewind()?;
            stdout.read_to_end(&mut said)?;
            Ok(String::from_utf8_lossy(&said).into_owned())
        };
        run().map_err(|error| failed(&error))
    }
}

/// The picture named; or else a video's frames, the whole page, the screenshot or a registered file.
pub fn chosen<'a>(names: &[&'a str], wanted: Option<&str>) -> Result<Vec<&'a str>, Refusal> {
    let pictures =
        || names.iter().copied().filter(|name| name.ends_with(".png") || name.ends_with(".jpg"));
    let found = match wanted {
        Some(wanted) => {
            let is_it = |name: &&str| *name == wanted || name.split('.').next() == Some(wanted);
            pictures().find(is_it).map(|name| vec![name])
        }
        None => ["frame-", "full_page", "screenshot", "original", "response"]
            .map(|start| pictures().filter(|name| name.starts_with(start)).collect::<Vec<_>>())
            .into_iter()
            .find(|names| !names.is_empty()),
    };
    found.ok_or_else(|| {
        let hint = format!("It has {}.", names.join(", "));
        Refusal::new(Code::NotFound, "the capture has no such picture", hint)
    })
}

/// Tesseract's table has a row for each paragraph (level 3), line (4) and word (5).
fn words(tsv: &str) -> Vec<Word> {
    let (mut words, mut line) = (Vec::new(), 0);
    for row in tsv.lines() {
        match row.split('\t').collect::<Vec<_>>()[..] {
            ["3" | "4", ..] => line += 1,
            ["5", .., left, top, width, height, confidence, text] if !one_line(text).is_empty() => {
                words.push(Word {
                    text: one_line(text),
                    line,
                    confidence: confidence.parse::<f32>().unwrap_or(0.0).round() as u8,
                    r#box: [left, top, width, height].map(|side| side.parse().unwrap_or(0)),
                });
            }
            _ => {}
        }
    }
    words
}

fn failed(error: &io::Error) -> Refusal {
    let hint = "Try a smaller picture, or ask the person to check that `tesseract` runs.";
    Refusal::new(Code::OcrUnavailable, format!("tesseract failed ({error})"), hint)
}
