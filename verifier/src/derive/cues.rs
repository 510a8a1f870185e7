//! `cue-lines/1`.

use super::markup::unescape;

/// A line for each cue of `cues.vtt`: its number and times in brackets, then its words.
pub(super) fn lines(vtt: &str) -> String {
    let line = |cue: &str| {
        let [number, times, words] = cue.lines().collect::<Vec<_>>()[..] else { return None };
        Some(format!("[{number}, {}] {}\n", times.replace(" --> ", " to "), unescape(words)))
    };
    vtt.split("\n\n").filter_map(line).collect()
}
