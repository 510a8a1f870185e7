//! Fields. Their instructions are not seen, and their results are.

use roxmltree::Node;

use crate::obtain::document::office::xml::Element;

/// Those that Word draws itself, so that the file holds no result.
const DRAWN: [&str; 11] = [
    "AUTONUM",
    "AUTONUMLGL",
    "AUTONUMOUT",
    "EQ",
    "GOTOBUTTON",
    "LISTNUM",
    "MACROBUTTON",
    "SYMBOL",
    "PAGE",
    "NUMPAGES",
    "DATE",
];

/// The open ones, outermost first.
#[derive(Default)]
pub(super) struct Fields<'a>(Vec<Field<'a>>);

struct Field<'a> {
    start: Node<'a, 'a>,
    instruction: String,
    has_result: bool,
}

/// What a field shows beside its stored result.
pub(super) enum Drawn<'a> {
    Text(&'a str),
    Unknown,
}

impl<'a> Fields<'a> {
    pub fn is_in_instruction(&self) -> bool {
        self.0.iter().any(|field| !field.has_result)
    }

    pub fn instruct(&mut self, text: &str) {
        self.0.last_mut().into_iter().for_each(|field| field.instruction.push_str(text));
    }

    /// Takes a `fldChar`.
    pub fn step(&mut self, sign: Node<'a, 'a>) -> Option<Drawn<'a>> {
        match sign.get("fldCharType")? {
            "begin" => {
                self.0.push(Field { start: sign, instruction: String::new(), has_result: false })
            }
            "separate" => self.0.last_mut()?.has_result = true,
            _ => return self.0.pop()?.drawn(),
        }
        None
    }
}

impl<'a> Field<'a> {
    fn drawn(&self) -> Option<Drawn<'a>> {
        if let Some(tick) = self.start.inner("checkBox") {
            let is_ticked =
                tick.child("checked").or(tick.child("default")).is_some_and(Element::is_on);
            return Some(Drawn::Text(if is_ticked { "☒" } else { "☐" }));
        }
        if let Some(list) = self.start.inner("ddList") {
            let chosen = list
                .child("result")
                .or(list.child("default"))
                .and_then(|chosen| chosen.number("val"));
            return list.all("listEntry").nth(chosen.unwrap_or(0))?.get("val").map(Drawn::Text);
        }
        let name = self.instruction.split_whitespace().next()?.to_ascii_uppercase();
        (!self.has_result && DRAWN.contains(&name.as_str())).then_some(Drawn::Unknown)
    }
}
