//! Writes a document's tree as HTML.
//!
//! Every `<` in the output is written here: text, attribute values and style sheets have none. So no
//! page can make a parser see a tag that was not meant, in any context.

use std::collections::BTreeMap;

use super::store::Store;
use super::tags::{HIDDEN, attribute, attributes, escape, escape_markup, safe_tag};
use crate::page::compose::Composed;
use crate::page::drawn::{self, Drawn};
use crate::page::facts::{Element, Node};
use crate::page::sight::Seen;
use crate::page::tree::Tree;
use crate::text::{is_printable, lists};

const VOID: &[&str] =
    &["area", "br", "col", "hr", "img", "input", "meta", "source", "track", "wbr"];
/// A parser ends a paragraph at each of these, though a script can put them inside one.
const BLOCKS: &str = "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption \
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li main menu nav ol p pre search section summary table ul";
/// A parser does not look past this for an element to end, and a browser draws nothing for it.
const FENCE: &str = "applet";

/// The rendered tree, with shadow roots declared and frames inlined. Hidden text becomes comments.
pub(super) fn document(page: &Seen, text: &Composed, store: &mut Store) -> String {
    let own = if store.has_files() { " 'self' file:" } else { "" };
    let prelude = format!(
        "{}<meta charset=\"utf-8\"><meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; \
        style-src 'unsafe-inline'{own}; img-src data:{own}; font-src data:{own}; form-action 'none'; base-uri 'none'\">\
        <meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\n",
        page.facts.look.mode.doctype(),
    );
    let tree = Tree::of(page);
    let mut writer = Writer {
        drawn: drawn::all(&tree),
        tree,
        text,
        store,
        pieces: vec![prelude],
        hosts: Vec::new(),
        cursor: None,
        hidden_until: 0,
    };
    let mut open = Vec::<Level>::new();
    for (at, node) in page.facts.nodes.iter().enumerate() {
        let outer = open.last().copied().unwrap_or_default();
        match node {
            Node::Open(element) => open.push(writer.open(at, element, outer)),
            Node::Text(words, _) => writer.text(at, words, outer),
            Node::Close => open.pop().into_iter().for_each(|level| writer.close(level)),
        }
    }
    // A walk may have stopped early.
    open.into_iter().rev().for_each(|level| writer.close(level));
    writer.pieces.swap_remove(0)
}

/// Captured HTML with its comments of hidden text emptied, those in its frames included.
pub fn without_hidden_text(html: &str) -> String {
    html.split(HIDDEN).step_by(2).collect()
}

struct Writer<'a, 'b> {
    tree: Tree<'a>,
    drawn: BTreeMap<usize, Drawn>,
    text: &'a Composed,
    store: &'a mut Store<'b>,
    /// The document, and then the own children of each host. The walk meets those in their slots,
    /// but the page's styles reach them only after the shadow root.
    pieces: Vec<String>,
    /// For each piece but the first: the host in whose tree its own host stands.
    hosts: Vec<usize>,
    /// Where in the capture's text a reader of the markup is, if it can tell.
    cursor: Option<usize>,
    hidden_until: usize,
}

/// An open element.
#[derive(Clone, Copy, Default)]
struct Level<'a> {
    /// None if it is left out.
    tag: Option<&'a str>,
    /// The pieces that it and its children are written to.
    own: usize,
    inner: usize,
    /// The piece of the host in whose shadow tree its children stand, or 0.
    host: usize,
    is_host: bool,
    slot: Option<usize>,
    is_fenced: bool,
    in_paragraph: bool,
    in_link: bool,
    in_button: bool,
}

impl<'a> Writer<'a, '_> {
    fn open(&mut self, at: usize, element: &'a Element, mut outer: Level<'a>) -> Level<'a> {
        if element.unslotted && outer.is_host {
            (outer.inner, outer.host) = (outer.host, self.hosts[outer.host - 1]);
        }
        let tag = safe_tag(element);
        let name = tag.unwrap_or_default();
        let is_fenced = (outer.in_paragraph && lists(BLOCKS, name))
            || (outer.in_link && name == "a")
            || (outer.in_button && name == "button");
        let goes_on = !is_fenced && !element.shadow && !matches!(name, "td" | "th" | "caption");
        let mut level = Level {
            tag,
            own: outer.inner,
            is_host: element.shadow,
            slot: (element.assigned && outer.host > 0).then_some(at),
            is_fenced,
            in_paragraph: name == "p" || (goes_on && outer.in_paragraph && name != "button"),
            in_link: name == "a" || (goes_on && outer.in_link),
            in_button: name == "button" || (goes_on && outer.in_button),
            ..outer
        };
        if let Some(tag) = tag {
            self.start_tag(at, tag, element, level);
        }
        if element.shadow {
            self.pieces[level.own].push_str("<template shadowrootmode=\"open\">");
            self.hosts.push(level.host);
            level.host = self.pieces.len();
            self.pieces.push(String::new());
        } else if level.slot.is_some() {
            (level.inner, level.host, self.cursor) = (level.host, self.hosts[level.host - 1], None);
            self.pieces[level.inner] += &format!("<!--slot {at}-->");
        }
        level
    }

    fn start_tag(&mut self, at: usize, tag: &str, element: &Element, level: Level) {
        let (page, out) = (self.tree.seen, &mut self.pieces[level.own]);
        let look = &page.facts.look;
        if level.is_fenced {
            out.extend(["<", FENCE, " style=\"display:contents\">"]);
        }
        out.extend(["<", tag]);
        attributes(out, tag, element, look, self.store);
        if let Some(child) = element.frame.and_then(|slot| page.children.get(&slot)) {
            // Without its origin, a frame could load no file.
            out.push_str(" sandbox=\"allow-same-origin\" srcdoc=\"");
            escape_markup(out, &document(child, self.text, self.store));
            out.push('"');
            self.cursor = None;
        }
        level.slot.inspect(|slot| attribute(out, "data-waybill-", "slot", &slot.to_string()));
        let is_hidden = !page.visible[at] || (tag == "img" && !page.shows_picture(at));
        if is_hidden && at >= self.hidden_until && !matches!(tag, "head" | "style" | "meta") {
            out.push_str(" data-waybill-hidden");
            self.hidden_until = self.tree.partner(at);
        }
        describe(out, &self.tree, at, &self.drawn);
        out.push('>');
        if let Some(sheet) =
            element.sheet.and_then(|sheet| look.sheets.get(sheet)).filter(|_| tag == "style")
        {
            out.push_str(&self.store.sheet(look, sheet).replace(HIDDEN, "\\2063 "));
        }
    }

    fn text(&mut self, at: usize, words: &str, outer: Level) {
        let (out, is_shown) = (&mut self.pieces[outer.inner], self.tree.is_shown(at));
        match outer.tag {
            Some("style" | "input") => {}
            Some("title") => escape(out, words),
            // A parser drops a line break that follows these start tags.
            Some("pre" | "textarea")
                if is_shown
                    && words.starts_with('\n')
                    && out.ends_with('>')
                    && self.tree.element(at - 1).is_some() =>
            {
                out.push('\n');
                self.shown(words, outer);
            }
            _ if is_shown || words.trim().is_empty() => self.shown(words, outer),
            _ => {
                out.extend(["<!--", HIDDEN]);
                escape(out, words);
                out.extend([HIDDEN, "-->"]);
            }
        }
    }

    /// Words that are not simply the next of the capture's text follow a comment: `@` and their
    /// offset in it, or `@` alone if it does not have them so.
    fn shown(&mut self, words: &str, outer: Level) {
        fn signs(text: &str) -> impl Iterator<Item = char> {
            text.chars().filter(|c| !c.is_whitespace() && is_printable(*c))
        }
        let (out, all) = (&mut self.pieces[outer.inner], &self.text.page.text);
        if outer.tag == Some("textarea") {
            self.cursor = None;
        } else if signs(words).next().is_some() {
            let place = self
                .text
                .place_of(words)
                .filter(|place| signs(&all[place.clone()]).eq(signs(words)));
            let between = self
                .cursor
                .zip(place.as_ref())
                .and_then(|(from, place)| all.get(from..place.start));
            if !between.is_some_and(|between| between.trim().is_empty()) {
                let offset = place.as_ref().map(|place| place.start.to_string());
                out.extend(["<!--@", &offset.unwrap_or_default(), "-->"]);
            }
            self.cursor = place.map(|place| place.end);
        }
        escape(out, words);
    }

    fn close(&mut self, level: Level) {
        if level.is_host {
            let own_children = std::mem::take(&mut self.pieces[level.host]);
            self.pieces[level.own].extend(["</template>", &own_children]);
            self.cursor = None;
        } else if let Some(slot) = level.slot {
            self.pieces[level.inner] += &format!("<!--/slot {slot}-->");
            self.cursor = None;
        }
        let tag = level.tag.filter(|tag| !VOID.contains(tag));
        for tag in tag.into_iter().chain(level.is_fenced.then_some(FENCE)) {
            self.pieces[level.own].extend(["</", tag, ">"]);
        }
    }
}

/// Says what the element draws, for whoever reads the file without laying it out.
fn describe(out: &mut String, tree: &Tree, at: usize, drawn: &BTreeMap<usize, Drawn>) {
    if let Some(Drawn::Formula(formula)) = drawn.get(&at) {
        attribute(
            out,
            "data-waybill-",
            "text",
            if formula.is_exact { &formula.line } else { "[formula]" },
        );
    }
    for (child, element) in tree.children(at).filter(|(_, child)| child.content.is_some()) {
        if let Some(Drawn::Generated(generated)) = drawn.get(&child)
            && generated.says_something()
        {
            let side = if element.tag == "::before" { "before" } else { "after" };
            attribute(out, "data-waybill-", side, &generated.text);
        }
    }
}
