//! Places in a sheet, counted from 0.

use std::ops::Range;

pub(super) const MAX_COLUMNS: u32 = 1 << 14;
pub(super) const MAX_ROWS: u32 = 1 << 20;

pub(super) struct Area {
    pub rows: Range<u32>,
    pub columns: Range<u32>,
}

impl Area {
    /// From a reference like `B2:D3`.
    pub fn parse(reference: &str) -> Option<Self> {
        let (first, last) = reference.split_once(':').unwrap_or((reference, reference));
        let ((top, left), (bottom, right)) = (place(first)?, place(last)?);
        (top <= bottom && left <= right)
            .then_some(Self { rows: top..bottom + 1, columns: left..right + 1 })
    }

    pub fn contains(&self, row: u32, column: u32) -> bool {
        self.rows.contains(&row) && self.columns.contains(&column)
    }
}

/// The row and the column of a reference like `B2`.
pub(super) fn place(reference: &str) -> Option<(u32, u32)> {
    let (letters, digits) = reference.split_at(reference.find(|c: char| !c.is_ascii_alphabetic())?);
    let column = letters.bytes().try_fold(0, |column, letter| {
        Some(column * 26 + u32::from(letter.to_ascii_uppercase() - b'@'))
            .filter(|column| *column <= MAX_COLUMNS)
    });
    let row = digits.parse::<u32>().ok().filter(|row| *row <= MAX_ROWS)?;
    Some((row.checked_sub(1)?, column?.checked_sub(1)?))
}
