//! How large a part may be.

use waybill_shared::capture::File;
use waybill_shared::record::{Artifact, Warning};

pub const TEXT_BYTES: usize = 2 << 20;
const WHOLE_BYTES: usize = 32 << 20;

/// A text file, cut after its last whole line that fits. A line that fills most of the room is cut
/// between two characters.
pub fn text(name: &str, media_type: &str, mut text: String, was_cut: bool) -> File {
    let is_over = text.len() > TEXT_BYTES;
    if is_over {
        let end = text.floor_char_boundary(TEXT_BYTES);
        let line_end = text[..end].rfind('\n').filter(|at| *at > end / 2);
        text.truncate(line_end.map_or(end, |at| at + 1));
    }
    let mut file = File::new(name, media_type, text.into_bytes());
    file.artifact.truncated = is_over || was_cut;
    file
}

/// A file that no program could open if it were cut.
pub fn whole(file: File) -> Result<File, &'static str> {
    Some(file).filter(|file| file.content.len() <= WHOLE_BYTES).ok_or("it has over 32 MiB")
}

pub fn warning(artifact: &Artifact) -> Warning {
    let message = format!("{} reached its size limit, and some of it is missing.", artifact.name);
    Warning::new("part_truncated", message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_falls_after_a_line_or_between_characters_and_is_noted() {
        let cut = |content: String| text("a.txt", "text/plain", content, false);
        let unbroken = cut("€".repeat(TEXT_BYTES));
        assert_eq!(String::from_utf8(unbroken.content).unwrap(), "€".repeat(TEXT_BYTES / 3));
        assert!(unbroken.artifact.truncated);
        assert!(cut("€€\n".repeat(TEXT_BYTES)).content.ends_with(b"\n"));
        assert!(!cut("x".repeat(TEXT_BYTES)).artifact.truncated);
    }
}
