//! Writes a table, with its merged cells and its rows of headings.

use roxmltree::Node;
use waybill_shared::text::{Heads, Span};

use super::story::{Scope, Story};
use crate::obtain::document::office::xml::Element;

struct Cell<'a> {
    node: Node<'a, 'a>,
    column: u32,
    columns: u32,
    /// It is the lower part of the cell above, and shows nothing of its own.
    continues: bool,
}

impl<'a> Story<'_, 'a> {
    pub fn table(&mut self, table: Node<'a, 'a>, scope: Scope<'a>) {
        let own = table.child("tblPr");
        let table_style = own.and_then(|own| own.value("tblStyle"));
        let is_painted = self.styles.chain(table_style).any(|style| style.inner("shd").is_some());
        let scope =
            Scope { table_style, backdrop: scope.backdrop.filter(|_| !is_painted), ..scope };
        let scope = scope.shaded(own.and_then(|own| own.child("shd")?.get("fill")));
        let is_gone = |row: &Node<'a, 'a>| {
            scope.is_hidden || row.child("trPr").is_some_and(|own| own.child("del").is_some())
        };
        let (gone, rows): (Vec<_>, Vec<_>) = members(table, "tr").into_iter().partition(is_gone);
        gone.into_iter().for_each(|row| self.children(row, Scope { is_hidden: true, ..scope }));
        if rows.is_empty() {
            return;
        }
        let mut grid: Vec<Vec<Cell>> = Vec::new();
        for row in &rows {
            grid.push(cells(*row, grid.last()));
        }
        let headings = self.heading_rows(table, &rows, &grid);
        self.writer.open_table();
        for (at, row) in grid.iter().enumerate() {
            self.writer.open_row();
            if let Some(columns) =
                row.first().map(|first| first.column).filter(|before| *before > 0)
            {
                self.writer.open_cell(Span { columns, ..Span::default() });
            }
            for cell in row {
                if !cell.continues {
                    let goes_on = |below: &&Vec<Cell>| {
                        below.iter().any(|other| other.continues && other.column == cell.column)
                    };
                    let rows = 1 + grid[at + 1..].iter().take_while(goes_on).count() as u32;
                    let heads = if at < headings { Heads::Column } else { Heads::Nothing };
                    self.writer.open_cell(Span { rows, columns: cell.columns, heads });
                }
                let fill = cell.node.child("tcPr").and_then(|own| own.child("shd")?.get("fill"));
                self.children(cell.node, Scope { is_hidden: cell.continues, ..scope.shaded(fill) });
            }
        }
        self.writer.close_table();
    }

    /// Those that repeat on each page, or else a first row that is set apart from the second.
    fn heading_rows(
        &self,
        table: Node<'a, 'a>,
        rows: &[Node<'a, 'a>],
        grid: &[Vec<Cell>],
    ) -> usize {
        let repeated = rows
            .iter()
            .take_while(|row| row.child("trPr").is_some_and(|own| own.has("tblHeader")))
            .count();
        let [first, second, ..] = rows else { return 0 };
        if (1..rows.len()).contains(&repeated) {
            return repeated;
        }
        let own = table.child("tblPr");
        let asks = own.and_then(|own| own.child("tblLook")).is_some_and(|look| {
            look.is("firstRow")
                || look
                    .get("val")
                    .and_then(|bits| u16::from_str_radix(bits, 16).ok())
                    .is_some_and(|bits| bits & 0x20 != 0)
        });
        let mut variants = self
            .styles
            .chain(own.and_then(|own| own.value("tblStyle")))
            .flat_map(|style| style.all("tblStylePr"));
        let is_styled = asks && variants.any(|variant| variant.get("type") == Some("firstRow"));
        let has_tiers = rows.len() > 2 && grid[1].iter().any(|cell| cell.continues);
        let is_bold = self.is_bold(*first) && (has_tiers || !self.is_bold(*second));
        if grid[0].len() > 1 && (is_styled || is_bold) { 1 + usize::from(has_tiers) } else { 0 }
    }

    fn is_bold(&self, row: Node<'a, 'a>) -> bool {
        let paragraphs = row.descendants().filter(|node| node.name() == "p");
        let mut runs = paragraphs
            .flat_map(|paragraph| paragraph.all("r").map(move |run| (paragraph, run)))
            .filter(|(_, run)| run.child("t").is_some())
            .peekable();
        runs.peek().is_some()
            && runs.all(|(paragraph, run)| {
                let style = paragraph.child("pPr").and_then(|own| own.value("pStyle"));
                self.styles.look(run.child("rPr"), style, None).has("b")
            })
    }
}

fn cells<'a>(row: Node<'a, 'a>, above: Option<&Vec<Cell>>) -> Vec<Cell<'a>> {
    let count =
        |own: Option<Node<'a, 'a>>, name| Some(own?.child(name)?.number::<u16>("val")?.into());
    let mut next: u32 = count(row.child("trPr"), "gridBefore").unwrap_or(0);
    let cell = |node: Node<'a, 'a>| {
        let own = node.child("tcPr");
        let (column, columns) = (next, count(own, "gridSpan").unwrap_or(1).max(1));
        next = next.saturating_add(columns);
        let merge = own.and_then(|own| own.child("vMerge"));
        let is_under = |other: &Cell| (other.column, other.columns) == (column, columns);
        let continues = merge.is_some_and(|merge| merge.get("val") != Some("restart"))
            && above.is_some_and(|above| above.iter().any(is_under));
        Cell { node, column, columns, continues }
    };
    members(row, "tc").into_iter().map(cell).collect()
}

/// The rows or the cells, also those inside content controls.
fn members<'a>(parent: Node<'a, 'a>, name: &str) -> Vec<Node<'a, 'a>> {
    let of = |node: Node<'a, 'a>| match node.name() {
        "sdt" | "sdtContent" | "customXml" => members(node, name),
        own => Vec::from_iter((own == name).then_some(node)),
    };
    parent.children().flat_map(of).collect()
}
