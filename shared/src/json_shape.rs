//! Measures JSON without parsing it. Parsed, a value of two bytes takes a hundred in memory.

use crate::refusal::{Code, Refusal};

/// Limits on a request, over standard input or HTTP. The largest is 10 MiB to register, in base64.
pub const MAX_BYTES: usize = 16 << 20;
const MAX_VALUES: usize = 100_000;
/// Under the parser's own 128, which leaves room for what a request is wrapped in on its way.
const MAX_DEPTH: usize = 100;
const MAX_OUTLINE: usize = 4096;

#[derive(Default)]
pub struct Shape {
    pub bytes: usize,
    /// The elements and members of all arrays and objects. An empty one counts as having one.
    values: usize,
    deepest: usize,
    /// The top level, with `0` for each array or object in it.
    pub outline: Vec<u8>,
    depth: usize,
    in_string: bool,
    is_escaped: bool,
}

impl Shape {
    pub fn of(json: &[u8]) -> Self {
        let mut shape = Self::default();
        shape.extend(json);
        shape
    }

    /// Takes the next bytes of the text.
    pub fn extend(&mut self, bytes: &[u8]) {
        self.bytes = self.bytes.saturating_add(bytes.len());
        for &byte in bytes {
            let was_inside = self.depth > 1;
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'"' => self.in_string = !self.in_string,
                _ if self.in_string => self.is_escaped = byte == b'\\',
                b'[' | b'{' => {
                    (self.values, self.depth) = (self.values + 1, self.depth + 1);
                    self.deepest = self.deepest.max(self.depth);
                }
                b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                b',' => self.values += 1,
                _ => {}
            }
            if !was_inside && self.outline.len() < MAX_OUTLINE {
                self.outline.push(if self.depth > 1 { b'0' } else { byte });
            }
        }
    }

    /// Refuses a request that is past a limit.
    pub fn check(&self) -> Result<(), Refusal> {
        let excess = if self.bytes > MAX_BYTES {
            format!("is larger than {} MiB", MAX_BYTES >> 20)
        } else if self.deepest > MAX_DEPTH {
            format!("is nested more than {MAX_DEPTH} levels deep")
        } else if self.values > MAX_VALUES {
            format!("has more than {MAX_VALUES} values")
        } else {
            return Ok(());
        };
        Err(Refusal::new(Code::TooLarge, format!("the request {excess}"), "Send less in one call."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_count_for_nothing_wherever_the_text_is_cut() {
        let json = br#"{"params":{"id":1,"a":["}\"[,\\",2]},"id":"{,"}"#;
        for cut in 0..json.len() {
            let mut shape = Shape::of(&json[..cut]);
            shape.extend(&json[cut..]);
            assert_eq!((shape.values, shape.deepest), (6, 3));
            assert_eq!(shape.outline, br#"{"params":0,"id":"{,"}"#);
        }
    }
}
