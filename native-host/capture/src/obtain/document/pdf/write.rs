//! Writes a document's blocks as its text.

use std::ops::Range;

use waybill_shared::text::{Gap, Heads, Mark, MarkKind, Spacing, Span, Writer};

use super::blocks::Block;
use super::flow::{Paragraph, paragraphs};
use super::formulas;
use super::glyph::Face;
use super::headings::Headings;
use super::lines::{HYPHENS, Line, is_bullet};
use super::seams::{Seam, Vocabulary};
use super::words::Piece;

/// `blocks` are in reading order. No paragraph runs on over an `unread` page.
pub fn write(blocks: Vec<Block>, unread: &[u32]) -> Writer {
    let vocabulary = Vocabulary::new(blocks.iter().flat_map(|block| &block.lines));
    let headings = Headings::new(&blocks);
    let mut paragraphs = paragraphs(blocks, unread);
    paragraphs.retain(|paragraph| !paragraph.parts.is_empty());
    let rows: Vec<_> =
        paragraphs.chunk_by(|one, next| row(one).is_some() && row(one) == row(next)).collect();
    let mut writer = Writer::default();
    for rows in rows.chunk_by(|one, next| is_of_table(one) && is_of_table(next)) {
        let is_table = is_of_table(rows[0]);
        if is_table {
            writer.open_table();
        }
        for cells in rows {
            if is_table {
                writer.open_row()
            } else {
                writer.widen(Gap::Line)
            }
            for (at, paragraph) in cells.iter().enumerate() {
                // Which column a cell is in is not known, so only its row has a heading.
                let heads = if at == 0 { Heads::Row } else { Heads::Nothing };
                if is_table {
                    writer.open_cell(Span { heads, ..Span::default() });
                } else if at > 0 {
                    writer.widen(Gap::Cell);
                }
                let length = writer.text.len();
                write_paragraph(&mut writer, paragraph, &vocabulary);
                if let Some(level) = headings.level(&paragraph.parts[0].0) {
                    writer.heading(level, length);
                }
            }
        }
        if is_table {
            writer.close_table();
        }
    }
    writer
}

/// What the cells of one row have in common.
fn row(paragraph: &Paragraph) -> Option<(u32, (f64, f64), i64)> {
    let block = &paragraph.parts[0].0;
    Some((block.page, block.first().row?, (block.first().baseline / 2.0).round() as i64))
}

/// Two wide cells could as well be two columns of prose.
fn is_of_table(cells: &[Paragraph]) -> bool {
    let wide = cells.iter().filter(|cell| cell.parts[0].0.first().is_wide());
    cells.len() > 1 && wide.count() < 2
}

fn write_paragraph(writer: &mut Writer, paragraph: &Paragraph, vocabulary: &Vocabulary) {
    let length = writer.text.len();
    let lines = paragraph.parts.iter().flat_map(|(block, is_doubtful)| {
        (0..).zip(&block.lines).map(|(at, line)| (line, block.page, *is_doubtful && at == 0))
    });
    let lines: Vec<_> = lines.collect();
    for (at, &(line, page, _)) in lines.iter().enumerate() {
        let next = lines.get(at + 1);
        let seam = next.map(|(next, ..)| vocabulary.seam(&line.text, &next.text));
        writer.page(page);
        write_line(writer, line, at == 0, seam);
        if next.is_some_and(|&(.., is_doubtful)| is_doubtful) {
            writer.doubt();
        }
    }
    let at = writer.since(length).start;
    for Range { start, end } in formulas::stretches(&writer.text[at..]) {
        writer.marks.push(Mark { kind: MarkKind::Formula, start: at + start, end: at + end });
    }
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
