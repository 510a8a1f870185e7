//! Tells a table of data from one that lays a page out, and finds its rows and cells.

use crate::page::facts::{Element, Node};
use crate::page::tree::Tree;
use crate::text::{Heads, Span, Writer};

/// In a table without headings, a cell with more bytes than this is a column of the page.
const MAX_CELL: usize = 400;

/// What an element is in a table of data.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Part {
    #[default]
    None,
    Table,
    Head,
    Body,
    Row,
    HeadRow,
    Cell,
}

impl Part {
    /// Tells the writer, if the element is a part. `outer` is the innermost part that it is in.
    pub fn open(
        tree: &Tree,
        at: usize,
        element: &Element,
        outer: Self,
        writer: &mut Writer,
    ) -> Self {
        let role = element.attr("role").unwrap_or_default();
        let part = match (element.tag.as_str(), role, outer) {
            (_, "presentation" | "none", _) => Self::None,
            (_, "table" | "grid" | "treegrid", _) => Self::Table,
            ("table", ..) if holds_data(tree, at) => Self::Table,
            ("thead", _, Self::Table) => Self::Head,
            ("tbody" | "tfoot", _, Self::Table) => Self::Body,
            ("tr", _, Self::Head) => Self::HeadRow,
            ("tr", _, Self::Table | Self::Body) | (_, "row", Self::Table | Self::Body) => Self::Row,
            ("td" | "th", _, Self::Row | Self::HeadRow)
            | (_, "cell" | "gridcell" | "columnheader" | "rowheader", Self::Row) => Self::Cell,
            _ => Self::None,
        };
        match part {
            Self::Table => writer.open_table(),
            Self::Row | Self::HeadRow => writer.open_row(),
            Self::Cell => writer.open_cell(span(element, role, outer)),
            Self::None | Self::Head | Self::Body => {}
        }
        part
    }

    pub fn close(self, writer: &mut Writer) {
        match self {
            Self::Table => writer.close_table(),
            Self::Head | Self::Body => writer.close_rows(),
            Self::Cell => writer.close_cell(),
            Self::None | Self::Row | Self::HeadRow => {}
        }
    }
}

fn span(cell: &Element, role: &str, row: Part) -> Span {
    let count = |own, aria| cell.attr(own).or(cell.attr(aria))?.trim().parse().ok();
    let heads = match (cell.tag.as_str(), cell.attr("scope").unwrap_or(role)) {
        (_, "row" | "rowgroup" | "rowheader") if row != Part::HeadRow => Heads::Row,
        (_, "col" | "colgroup" | "columnheader") => Heads::Column,
        _ if row == Part::HeadRow => Heads::Column,
        ("th", _) => Heads::Either,
        _ => Heads::Nothing,
    };
    // No rows at all means all the rest.
    let rows =
        count("rowspan", "aria-rowspan").map_or(1, |rows| if rows == 0 { u32::MAX } else { rows });
    Span { rows, columns: count("colspan", "aria-colspan").unwrap_or(1), heads }
}

fn holds_data(tree: &Tree, table: usize) -> bool {
    let (mut at, mut bytes, mut is_layout) = (table + 1, 0, false);
    while at < tree.inside(table).end {
        match &tree.nodes()[at] {
            Node::Open(element) => match element.tag.as_str() {
                "th" | "thead" | "caption" => return true,
                "td" => bytes = 0,
                "table" | "h1" | "h2" | "h3" | "form" => (at, is_layout) = (tree.partner(at), true),
                _ => {}
            },
            Node::Text(text, _) => bytes += text.trim().len(),
            Node::Close => {}
        }
        is_layout |= bytes > MAX_CELL;
        at += 1;
    }
    !is_layout
}
