//! The text of HTML that no browser has laid out. What its own markup hides is kept apart.

use scraper::{ElementRef, Html};
use waybill_shared::page::is_footnote;
use waybill_shared::record::Warning;
use waybill_shared::refusal::shorten;
use waybill_shared::text::{Gap, Mark, MarkKind, Spacing, Writer, printable};

use super::content::Document;
use super::sheet::Sheet;

/// Elements whose content is not the page's text.
const SILENT: &str = "head script style template noscript iframe object svg canvas video audio \
    datalist noembed noframes title rp";
const BLOCKS: &str = "address article aside blockquote br button caption center dd details dialog \
    div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li \
    main menu nav ol option p pre section select summary textarea ul";

/// What an element hands down.
#[derive(Clone, Default)]
struct Scope {
    is_hidden: bool,
    spacing: Spacing,
    kinds: Vec<MarkKind>,
    /// The forms of 0 to 9, + and -, in a raised or lowered run.
    digits: Option<&'static str>,
}

pub(super) fn read(source: &str) -> Document {
    let html = Html::parse_document(source);
    let sheet = Sheet::of(&html);
    // `whole` has the hidden words too, in their places.
    let (mut shown, mut whole) = (Writer::default(), Writer::default());
    let root = html.root_element();
    // An explicit stack, so that no page is too deep.
    let mut open = vec![(root, root.children(), Scope::default(), 0)];
    while let Some((element, children, scope, start)) = open.last_mut() {
        let Some(node) = children.next() else {
            part(element, scope, &mut shown, &mut whole);
            mark_note(element, *start, &mut shown);
            open.pop();
            continue;
        };
        let child = ElementRef::wrap(node);
        let is_folded = element.value().name() == "details"
            && element.attr("open").is_none()
            && child.is_none_or(|child| child.value().name() != "summary");
        if let Some(text) = node.value().as_text() {
            let text =
                scope.digits.and_then(|forms| shifted(text, forms)).unwrap_or(text.to_string());
            whole.write(&text, scope.spacing, &[]);
            if !scope.is_hidden && !is_folded {
                shown.write(&text, scope.spacing, &scope.kinds);
            }
        } else if let Some(child) = child.filter(|child| !is_among(SILENT, child)) {
            let mut inner = scope.within(&child);
            inner.is_hidden = inner.is_hidden || is_folded || sheet.hides(&child);
            part(&child, &inner, &mut shown, &mut whole);
            open.push((child, child.children(), inner, shown.text.len()));
        }
    }

    let visible: std::collections::HashSet<_> = shown.text.lines().collect();
    let hidden: Vec<_> = whole.text.lines().filter(|line| !visible.contains(line)).collect();
    let hidden = hidden.join("\n");
    let title = root.descendent_elements().find(|element| element.value().name() == "title");
    let title: String = title.iter().flat_map(ElementRef::text).collect();
    let message = "No browser laid this page out. Text that its markup hides was left out, but text \
        hidden by a linked style sheet, a script, its colour or its position was not.";
    Document {
        title: shorten(&printable(&title.split_whitespace().collect::<Vec<_>>().join(" ")), 300),
        page: Some(shown.finish(hidden)),
        how: Some("parsed without layout or scripts".to_owned()),
        warnings: vec![Warning::new("no_layout", message)],
    }
}

impl Scope {
    fn within(&self, element: &ElementRef) -> Self {
        let mut scope = self.clone();
        let name = element.value().name();
        let is_struck = element.attr("style").is_some_and(|style| style.contains("line-through"));
        let is_editable = element.attr("contenteditable").is_some_and(|value| value != "false");
        for (applies, kind) in [
            (is_struck || matches!(name, "del" | "s" | "strike"), MarkKind::Struck),
            (is_editable || name == "textarea", MarkKind::Editable),
            (name == "pre", MarkKind::Preformatted),
            (name == "rt", MarkKind::Note),
        ] {
            if applies && !scope.kinds.contains(&kind) {
                scope.kinds.push(kind);
            }
        }
        match name {
            "pre" | "textarea" => scope.spacing = Spacing::All,
            "sup" => scope.digits = Some("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
            "sub" => scope.digits = Some("₀₁₂₃₄₅₆₇₈₉₊₋"),
            _ => {}
        }
        scope.is_hidden |= element.attr("hidden").is_some()
            || (name == "dialog" && element.attr("open").is_none());
        scope
    }
}

/// Parts an element from its neighbours, at its start and at its end.
fn part(element: &ElementRef, scope: &Scope, shown: &mut Writer, whole: &mut Writer) {
    let gap = match element.value().name() {
        "td" | "th" => Gap::Cell,
        "tr" | "table" => Gap::Row,
        _ if is_among(BLOCKS, element) => Gap::Line,
        _ => return,
    };
    whole.widen(gap);
    if !scope.is_hidden {
        shown.widen(gap);
    }
}

/// Lets a quote leave out the footnote mark that has just ended.
fn mark_note(element: &ElementRef, from: usize, shown: &mut Writer) {
    if element.value().name() != "sup" {
        return;
    }
    let run = shown.text[from..].trim_start();
    let (start, end) = (shown.text.len() - run.len(), shown.text.len());
    let is_link = element.descendent_elements().any(|inner| inner.value().name() == "a");
    let overlaps = |mark: &Mark| mark.kind == MarkKind::Note && mark.end > start;
    if !run.is_empty()
        && is_footnote(&shown.text[..start], run, is_link)
        && !shown.marks.last().is_some_and(overlaps)
    {
        shown.marks.push(Mark { kind: MarkKind::Note, start, end });
    }
}

/// A raised or lowered number in Unicode's own digits, so that 10⁶ never reads as 106.
fn shifted(text: &str, forms: &str) -> Option<String> {
    let form = |c: char| match c {
        '−' => forms.chars().last(),
        _ if c.is_whitespace() || c == ',' => Some(c),
        _ => forms.chars().nth("0123456789+-".find(c)?),
    };
    text.chars().map(form).collect()
}

fn is_among(names: &str, element: &ElementRef) -> bool {
    names.split(' ').any(|name| name == element.value().name())
}
