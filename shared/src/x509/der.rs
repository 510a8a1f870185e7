//! As much of DER as timestamps and certificates need. Signatures cover exact bytes, so values keep theirs.

pub const BOOLEAN: u8 = 0x01;
pub const INTEGER: u8 = 0x02;
pub const BITS: u8 = 0x03;
pub const OCTETS: u8 = 0x04;
pub const NULL: u8 = 0x05;
pub const OID: u8 = 0x06;
pub const TIME: u8 = 0x18;
pub const SEQUENCE: u8 = 0x30;
pub const SET: u8 = 0x31;
/// `[0]`, constructed. `[n]` is this plus n.
pub const TAGGED: u8 = 0xa0;

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub tag: u8,
    pub content: &'a [u8],
    /// With its tag and length.
    pub whole: &'a [u8],
}

impl<'a> Value<'a> {
    /// The value that `bytes` start with.
    pub fn first(bytes: &'a [u8]) -> Option<Self> {
        let (&[tag, length], rest) = bytes.split_first_chunk()?;
        let (length, rest) = match length {
            0..=0x7f => (usize::from(length), rest),
            0x81..=0x83 => {
                let (digits, rest) = rest.split_at_checked(usize::from(length - 0x80))?;
                (digits.iter().fold(0, |sum, digit| sum << 8 | usize::from(*digit)), rest)
            }
            _ => return None,
        };
        let content = rest.get(..length)?;
        Some(Self { tag, content, whole: &bytes[..bytes.len() - rest.len() + length] })
    }

    /// The values inside this one, up to any that is damaged.
    pub fn children(self) -> impl Iterator<Item = Value<'a>> {
        let mut rest = self.content;
        std::iter::from_fn(move || {
            Self::first(rest).inspect(|child| rest = &rest[child.whole.len()..])
        })
    }

    /// The child at `position`, if it has this tag.
    pub fn at(self, position: usize, tag: u8) -> Option<Self> {
        self.children().nth(position).filter(|child| child.tag == tag)
    }

    /// The first child with this tag.
    pub fn find(self, tag: u8) -> Option<Self> {
        self.children().find(|child| child.tag == tag)
    }

    /// The OID that this sequence starts with.
    pub fn oid(self) -> Option<&'a [u8]> {
        Some(self.at(0, OID)?.content)
    }
}

/// A value of fewer than 128 bytes.
pub fn short(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let content = parts.concat();
    [&[tag, content.len() as u8], &content[..]].concat()
}
