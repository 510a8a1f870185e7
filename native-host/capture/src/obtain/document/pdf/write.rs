//! Writes a document's blocks as its text.

use waybill_shared::text::{Gap, MarkKind, Spacing, Writer};

use super::blocks::Block;
use super::flow::paragraphs;
use super::glyph::Face;
use super::headings::Headings;
use super::lines::{HYPHENS, Line, is_bullet};
use super::seams::{Seam, Vocabulary};
use super::words::Piece;

/// `blocks` are in reading order. No paragraph runs on over an `unread` page.
pub fn write(blocks: Vec<Block>, unread: &[u32]) -> Writer {
    let vocabulary = Vocabulary::new(blocks.iter().flat_map(|block| &block.lines));
    let headings = Headings::new(&blocks);
    let (mut writer, mut row) = (Writer::default(), None);
    for paragraph in paragraphs(blocks, unread) {
        let Some((block, _)) = paragraph.parts.first() else { continue };
        let previous =
            std::mem::replace(&mut row, block.first().row.map(|span| (block, span)).map(place));
        writer.widen(if row.is_some() && row == previous { Gap::Cell } else { Gap::Line });
        let length = writer.text.len();
        let lines = paragraph.parts.iter().flat_map(|(block, is_doubtful)| {
            (0..).zip(&block.lines).map(|(at, line)| (line, block.page, *is_doubtful && at == 0))
        });
        let lines: Vec<_> = lines.collect();
        for (at, &(line, page, _)) in lines.iter().enumerate() {
            let next = lines.get(at + 1);
            let seam = next.map(|(next, ..)| vocabulary.seam(&line.text, &next.text));
            writer.page(page);
            write_line(&mut writer, line, at == 0, seam);
            if next.is_some_and(|&(.., is_doubtful)| is_doubtful) {
                writer.doubt();
            }
        }
        if let Some(level) = headings.level(block) {
            writer.heading(level, length);
        }
    }
    writer
}

/// What the cells of one row have in common.
fn place((block, span): (&Block, (f64, f64))) -> (u32, (f64, f64), i64) {
    (block.page, span, (block.first().baseline / 2.0).round() as i64)
}

fn write_line(writer: &mut Writer, line: &Line, is_first: bool, mut seam: Option<Seam>) {
    // The hyphen can be followed by a note's mark, or be part of a formula.
    if line.pieces.last().is_some_and(|piece| piece.is_note || !matches!(piece.face, Face::Text(_)))
    {
        seam = seam.map(|_| Seam::Space);
    }
    for (at, piece) in line.pieces.iter().enumerate() {
        let kinds = kinds(piece);
        match &piece.face {
            Face::Text(text) => {
                let mut text = text.as_str();
                if at + 1 == line.pieces.len() && matches!(seam, Some(Seam::Hyphen(_))) {
                    text = text.strip_suffix(HYPHENS).unwrap_or(text);
                }
                if let Some((bullet, item)) = text.split_once(' ')
                    && (is_first && at == 0 && is_bullet(bullet))
                {
                    writer.number(bullet);
                    text = item;
                }
                writer.write(text, Spacing::Collapsed, &kinds)
            }
            Face::Symbol => writer.stand_in("symbol", "", &kinds),
            Face::Picture => writer.stand_in("picture", "", &kinds),
            Face::Formula(label) => {
                writer.stand_in("formula", &label.replace('\u{fffc}', "?"), &kinds)
            }
        };
    }
    match seam {
        Some(Seam::Space) => writer.widen(Gap::Space),
        Some(Seam::Hyphen(keeps_hyphen)) => writer.hyphenate(keeps_hyphen),
        Some(Seam::Nothing) | None => {}
    }
}

fn kinds(piece: &Piece) -> Vec<MarkKind> {
    let kinds = [
        (piece.is_doubtful, MarkKind::Uncertain),
        (piece.is_struck, MarkKind::Struck),
        (piece.is_note, MarkKind::Note),
        (piece.is_formula, MarkKind::Formula),
    ];
    kinds.into_iter().filter_map(|(applies, kind)| applies.then_some(kind)).collect()
}
