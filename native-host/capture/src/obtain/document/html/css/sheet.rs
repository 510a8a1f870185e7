//! Parses style sheets into rules, through their conditions, layers and nesting.

use std::collections::BTreeSet;
use std::rc::Rc;

use cssparser::{
    AtRuleParser, BasicParseErrorKind, CowRcStr, DeclarationParser, ParseError, ParseErrorKind,
    Parser, ParserState, QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser, StyleSheetParser,
};
use selectors::SelectorList;
use selectors::parser::ParseRelative;

use super::super::doubt::Doubt;
use super::condition::{queries, supports};
use super::index::{Index, Rule};
use super::layer::{Layer, Layers};
use super::precedence::Declaration;
use super::selector::{Selectors, Vocabulary};
use super::value::{Part, by_commas, parts};
use super::variables::Registry;

/// Matching recurses on the parts of a selector.
const MAX_SELECTOR_PARTS: usize = 256;
/// Of a rule's selectors with every `&` written out, which nesting can double again and again.
const MAX_SELECTOR_BYTES: usize = 1 << 20;
const MAX_LAYER_PARTS: usize = 64;

/// What all the sheets of a page have in common.
#[derive(Default)]
pub struct Sheets {
    pub is_quirky: bool,
    pub doubts: BTreeSet<Doubt>,
    pub registry: Registry,
    layers: Layers,
}

impl Sheets {
    /// Adds a sheet's rules to those of its tree.
    pub fn read(&mut self, css: &str, is_doubtful: bool, index: &mut Index) {
        let within = Within { is_doubtful, ..Within::top() };
        let mut block = Block { sheets: self, index, within, declarations: Vec::new() };
        let mut input = Parser::new(css);
        let too_deep = StyleSheetParser::new(&mut input, &mut block).filter(is_too_deep).count();
        self.doubts.extend((too_deep > 0).then_some(Doubt::Intricate));
    }

    /// A `style` attribute.
    pub fn inline(&mut self, css: &str) -> Vec<Declaration> {
        let within = Within { is_attribute: true, ..Within::top() };
        let index = &mut Index::default();
        let mut block = Block { sheets: self, index, within, declarations: Vec::new() };
        block.read(&mut Parser::new(css));
        block.declarations
    }
}

/// What the rules around a block say about it.
#[derive(Clone)]
struct Within {
    selectors: Option<SelectorList<Selectors>>,
    selector_bytes: usize,
    layer: Layer,
    is_doubtful: bool,
    is_attribute: bool,
}

impl Within {
    fn top() -> Self {
        let layer = Layer::outermost();
        Self { selectors: None, selector_bytes: 0, layer, is_doubtful: false, is_attribute: false }
    }
}

struct Block<'a> {
    sheets: &'a mut Sheets,
    index: &'a mut Index,
    within: Within,
    /// Those since the last nested rule.
    declarations: Vec<Declaration>,
}

type Parsed<T> = Result<T, ParseError<()>>;

impl Block<'_> {
    fn read(&mut self, input: &mut Parser) {
        let too_deep = RuleBodyParser::new(input, self).filter(is_too_deep).count();
        self.sheets.doubts.extend((too_deep > 0).then_some(Doubt::Intricate));
    }

    fn nested(&mut self, within: Within, input: &mut Parser) {
        self.end_rule();
        let mut inner =
            Block { sheets: self.sheets, index: self.index, within, declarations: Vec::new() };
        inner.read(input);
        inner.end_rule();
    }

    fn end_rule(&mut self) {
        let Within { selectors: Some(selectors), layer, is_doubtful, .. } = &self.within else {
            return;
        };
        if !self.declarations.is_empty() {
            let (declarations, layer) = (std::mem::take(&mut self.declarations), layer.clone());
            let (order, is_doubtful) = (self.index.count(), *is_doubtful);
            self.index.add(selectors, &Rc::new(Rule { declarations, layer, order, is_doubtful }));
        }
    }

    fn layer(&mut self, name: &[Part]) -> Layer {
        self.sheets.doubts.extend((name.len() > MAX_LAYER_PARTS).then_some(Doubt::Intricate));
        let names: Vec<_> = name.iter().take(MAX_LAYER_PARTS).filter_map(Part::word).collect();
        self.sheets.layers.within(&self.within.layer, &names)
    }
}

fn is_too_deep<A, B>(item: &Result<(), (ParseError<()>, A, B)>) -> bool {
    let limit = ParseErrorKind::Basic(BasicParseErrorKind::TooManyNestedBlocks);
    matches!(item, Err((error, ..)) if error.kind == limit)
}

impl<'i> DeclarationParser<'i> for Block<'_> {
    type Declaration = ();
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Parsed<()> {
        // With braces it is a nested rule, such as `a:hover {}`.
        let value = parts(input, name.starts_with("--"))?;
        self.declarations.extend(Declaration::all(&name, &value, self.sheets.is_quirky));
        Ok(())
    }
}

impl<'i> QualifiedRuleParser<'i> for Block<'_> {
    type Prelude = Within;
    type QualifiedRule = ();
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Within> {
        let (start, vocabulary) = (input.state(), Vocabulary::default());
        // The selector parser would take its depth limit for a mistake in the selector.
        parts(input, true)?;
        let text = input.slice_from(start.position());
        input.reset(&start);
        let outer = self.within.selectors.as_ref();
        let relative = if outer.is_some() { ParseRelative::ForNesting } else { ParseRelative::No };
        let own = SelectorList::parse(&vocabulary, input, relative)
            .map_err(|_| ParseError::unexpected_token())?;
        let copies = own.len() + text.matches('&').count();
        let selector_bytes = copies.saturating_mul(self.within.selector_bytes).max(text.len());
        let is_long = own.slice().iter().any(|selector| selector.len() > MAX_SELECTOR_PARTS);
        if is_long || selector_bytes > MAX_SELECTOR_BYTES {
            self.sheets.doubts.insert(Doubt::Intricate);
            return Err(ParseError::unexpected_token());
        }
        Ok(Within {
            selectors: Some(outer.map(|outer| own.replace_parent_selector(outer)).unwrap_or(own)),
            selector_bytes,
            is_doubtful: self.within.is_doubtful || vocabulary.is_doubtful.get(),
            ..self.within.clone()
        })
    }

    fn parse_block(
        &mut self,
        within: Within,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        self.nested(within, input);
        Ok(())
    }
}

impl<'i> AtRuleParser<'i> for Block<'_> {
    type Prelude = (String, Vec<Part>);
    type AtRule = ();
    type Error = ();

    fn parse_prelude(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
    ) -> Parsed<Self::Prelude> {
        if self.within.is_attribute {
            return Err(ParseError::unexpected_token());
        }
        Ok((name.to_ascii_lowercase(), parts(input, true)?))
    }

    fn rule_without_block(&mut self, rule: Self::Prelude, _: &ParserState) -> Result<(), ()> {
        match (rule.0.as_str(), &rule.1[..]) {
            ("layer", names) => by_commas(names).for_each(|name| drop(self.layer(name))),
            ("import", [_, conditions @ ..]) => {
                let is_media = |part: &&Part| match part {
                    Part::Call(name, _) => name.is_empty(),
                    _ => !part.is("layer"),
                };
                let media: Vec<_> = conditions.iter().filter(is_media).cloned().collect();
                self.sheets.doubts.extend((queries(&media) != Some(false)).then_some(Doubt::Sheet));
            }
            ("namespace", _) => drop(self.sheets.doubts.insert(Doubt::Intricate)),
            _ => {}
        }
        Ok(())
    }

    fn parse_block(
        &mut self,
        (name, prelude): Self::Prelude,
        _: &ParserState,
        input: &mut Parser<'i>,
    ) -> Parsed<()> {
        let mut within = self.within.clone();
        let holds = match (name.as_str(), &prelude[..]) {
            ("media", _) => queries(&prelude),
            ("supports", _) => supports(&prelude),
            ("container", _) => None,
            ("layer", name) => {
                within.layer = self.layer(name);
                Some(true)
            }
            ("property", [Part::Word(name)]) => {
                self.sheets.registry.register(name, input);
                Some(false)
            }
            ("scope", _) => {
                self.sheets.doubts.insert(Doubt::Intricate);
                Some(false)
            }
            _ => Some(false),
        };
        if holds != Some(false) {
            within.is_doubtful |= holds.is_none();
            self.nested(within, input);
        }
        Ok(())
    }
}

impl RuleBodyItemParser<'_, (), ()> for Block<'_> {
    fn parse_declarations(&self) -> bool {
        self.within.selectors.is_some() || self.within.is_attribute
    }

    fn parse_qualified(&self) -> bool {
        !self.within.is_attribute
    }
}
