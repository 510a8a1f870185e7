//! A page's elements, with their declarative shadow roots attached and their slots filled.

use std::collections::HashMap;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use scraper::Html;

use super::name::Name;

/// Chromium's parser nests no deeper. Matching `:has()` recurses on the depth.
const MAX_DEPTH: usize = 512;
const SHADOW_HOSTS: &str =
    "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span";

pub struct Dom {
    /// In the order of the source, the root first.
    elements: Vec<Element>,
    pub is_quirky: bool,
    /// Elements nested too deep were made siblings.
    pub is_flattened: bool,
    pub focused: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Space {
    #[default]
    Html,
    Svg,
    Math,
}

#[derive(Default)]
pub struct Element {
    pub name: Name,
    pub space: Space,
    pub attrs: Vec<(String, String)>,
    pub classes: Vec<Name>,
    /// Of its tag, id, classes and attributes' names.
    pub keys: Vec<u32>,
    /// None at the top of a tree.
    pub parent: Option<usize>,
    pub previous: Option<usize>,
    pub next: Option<usize>,
    /// How many elements come before it in its parent.
    pub position: usize,
    pub children: Vec<Child>,
    /// The element whose shadow tree it is in.
    pub host: Option<usize>,
    pub shadow: Option<Vec<Child>>,
    /// The slot that shows it.
    pub slot: Option<usize>,
    /// What a slot shows.
    pub assigned: Vec<Child>,
    /// A host's children that no slot shows.
    pub unslotted: Vec<Child>,
}

#[derive(Clone)]
pub enum Child {
    Element(usize),
    Text(Rc<str>),
}

/// An element, from which the others can be reached.
#[derive(Clone, Copy)]
pub struct Handle<'a> {
    pub dom: &'a Dom,
    pub at: usize,
}

/// Where parsed nodes go.
#[derive(Clone, Copy)]
struct Container {
    owner: usize,
    is_shadow: bool,
}

impl Dom {
    pub fn parse(source: &str) -> Self {
        let html = Html::parse_document(source);
        // The parser's name for quirks mode is not exported, but an empty document is in it.
        let is_quirky = html.quirks_mode == Html::parse_document("").quirks_mode;
        let root = html.root_element();
        let elements = vec![Element::new(root.value())];
        let mut dom = Self { elements, is_quirky, is_flattened: false, focused: None };
        let mut open = vec![(root.children(), Container { owner: 0, is_shadow: false })];
        while let Some((children, container)) = open.last_mut() {
            let (container, Some(node)) = (*container, children.next()) else {
                open.pop();
                continue;
            };
            if let Some(text) = node.value().as_text() {
                dom.children(container).push(Child::Text((**text).into()));
            }
            let Some(element) = node.value().as_element().map(Element::new) else { continue };
            let is_too_deep = open.len() >= MAX_DEPTH;
            dom.is_flattened |= is_too_deep;
            if !is_too_deep && dom.takes_shadow(container, &element) {
                dom.elements[container.owner].shadow = Some(Vec::new());
                let shadow = Container { is_shadow: true, ..container };
                open.extend(node.first_child().map(|content| (content.children(), shadow)));
            } else {
                let own = Container { owner: dom.append(container, element), is_shadow: false };
                open.push((node.children(), if is_too_deep { container } else { own }));
            }
        }
        dom.fill_slots();
        let focused = dom.handles().find(|element| element.has("autofocus")).map(|own| own.at);
        Self { focused, ..dom }
    }

    pub fn handle(&self, at: usize) -> Handle<'_> {
        Handle { dom: self, at }
    }

    pub fn handles(&self) -> impl Iterator<Item = Handle<'_>> {
        (0..self.elements.len()).map(|at| self.handle(at))
    }

    fn takes_shadow(&self, container: Container, template: &Element) -> bool {
        let host = &self.elements[container.owner];
        let mode = template.attr("shadowrootmode").map(str::to_ascii_lowercase);
        template.is("template")
            && matches!(mode.as_deref(), Some("open" | "closed"))
            && host.shadow.is_none()
            && (host.is(SHADOW_HOSTS) || host.is_custom())
    }

    fn children(&mut self, container: Container) -> &mut Vec<Child> {
        let owner = &mut self.elements[container.owner];
        if container.is_shadow { owner.shadow.get_or_insert_default() } else { &mut owner.children }
    }

    fn append(&mut self, container: Container, mut element: Element) -> usize {
        let (at, Container { owner, is_shadow }) = (self.elements.len(), container);
        element.parent = (!is_shadow).then_some(owner);
        element.host = if is_shadow { Some(owner) } else { self.elements[owner].host };
        element.previous = self.children(container).iter().rev().find_map(Child::element);
        if let Some(previous) = element.previous {
            self.elements[previous].next = Some(at);
            element.position = self.elements[previous].position + 1;
        }
        self.children(container).push(Child::Element(at));
        self.elements.push(element);
        at
    }

    fn fill_slots(&mut self) {
        let mut slots = HashMap::new();
        for slot in self.handles().filter(|element| element.is("slot")) {
            let name = slot.attr("name").unwrap_or_default().to_owned();
            slots.entry((slot.host, name)).or_insert(slot.at);
        }
        for host in 0..self.elements.len() {
            let Element { shadow: Some(_), children, .. } = &self.elements[host] else { continue };
            for child in children.clone() {
                let name = child.element().and_then(|at| self.elements[at].attr("slot"));
                let slot = slots.get(&(Some(host), name.unwrap_or_default().to_owned())).copied();
                if let Some(at) = child.element() {
                    self.elements[at].slot = slot;
                }
                match slot {
                    Some(slot) => self.elements[slot].assigned.push(child),
                    None => self.elements[host].unslotted.push(child),
                }
            }
        }
    }
}

impl Element {
    fn new(parsed: &scraper::node::Element) -> Self {
        let space = match &*parsed.name.ns {
            "http://www.w3.org/2000/svg" => Space::Svg,
            "http://www.w3.org/1998/Math/MathML" => Space::Math,
            _ => Space::Html,
        };
        let name = Name::from(parsed.name());
        let classes: Vec<_> = parsed.classes().map(Name::from).collect();
        let others = parsed.attrs().map(|(name, _)| name).chain(parsed.id());
        let mut keys: Vec<_> = others.map(|other| Name::from(other).key).collect();
        keys.extend(classes.iter().chain([&name]).map(|name| name.key));
        keys.sort_unstable();
        keys.dedup();
        let attrs = parsed.attrs().map(|(name, value)| (name.into(), value.into())).collect();
        Self { name, space, attrs, classes, keys, ..Self::default() }
    }

    pub fn tag(&self) -> &str {
        &self.name.text
    }

    /// Whether it is HTML, with one of these tags.
    pub fn is(&self, tags: &str) -> bool {
        self.space == Space::Html && tags.split(' ').any(|tag| tag == self.tag())
    }

    pub fn is_custom(&self) -> bool {
        self.space == Space::Html && self.tag().contains('-')
    }

    pub fn attr(&self, name: &str) -> Option<&str> {
        self.attrs.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// An attribute whose value is a keyword, trimmed and in small letters. Empty if it is missing.
    pub fn keyword(&self, name: &str) -> String {
        self.attr(name).unwrap_or_default().trim_ascii().to_ascii_lowercase()
    }

    pub fn has(&self, name: &str) -> bool {
        self.attr(name).is_some()
    }

    /// Its own text, without its child elements'.
    pub fn text(&self) -> String {
        let texts = self.children.iter().filter_map(|child| match child {
            Child::Text(text) => Some(&**text),
            Child::Element(_) => None,
        });
        texts.collect()
    }
}

impl Child {
    pub fn element(&self) -> Option<usize> {
        if let Self::Element(at) = self { Some(*at) } else { None }
    }
}

impl<'a> Handle<'a> {
    pub fn element(self) -> &'a Element {
        &self.dom.elements[self.at]
    }

    pub fn to(self, at: Option<usize>) -> Option<Self> {
        at.map(|at| Self { at, ..self })
    }

    pub fn child_elements(self) -> impl Iterator<Item = Self> {
        self.element().children.iter().filter_map(move |child| self.to(child.element()))
    }

    /// Itself first, and on through the hosts of shadow trees.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |inner| inner.to(inner.parent.or(inner.host)))
    }
}

impl Deref for Handle<'_> {
    type Target = Element;

    fn deref(&self) -> &Element {
        self.element()
    }
}

impl fmt::Debug for Handle<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "<{}>", self.tag())
    }
}
