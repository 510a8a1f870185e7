//! Generated content and counters, as a browser reports them.

use waybill_shared::page::Counters;

use super::css::{Computed, Part, Property, written};

/// None where there is no such pseudo-element, or a marker is the list's own.
pub fn content(css: &Computed) -> Option<String> {
    let quotes = css.parts(Property::Quotes);
    let quote = |at: usize| quotes.get(at).filter(|_| quotes.len() > 1).cloned();
    // The facts have no place for `quotes`, so a page's own outermost pair is written in.
    let quoted = |part: &Part| match part.word() {
        _ if quotes.is_empty() || css.is(Property::Quotes, "auto") => part.clone(),
        Some("open-quote") => quote(0).unwrap_or(Part::Text("".into())),
        Some("close-quote") => quote(1).unwrap_or(Part::Text("".into())),
        _ => part.clone(),
    };
    let parts: Vec<_> = css.parts(Property::Content).iter().map(quoted).collect();
    css.has(Property::Content).then(|| written(&parts))
}

/// Whether it draws more than an empty box.
pub fn says_something(css: &Computed) -> bool {
    let is_blank = |part: &Part| matches!(part, Part::Text(text) if text.trim().is_empty());
    css.has(Property::Content) && !css.parts(Property::Content).iter().all(is_blank)
}

pub fn counters(css: &Computed) -> Option<Box<Counters>> {
    let properties = [Property::CounterReset, Property::CounterIncrement, Property::CounterSet];
    if !properties.iter().any(|property| css.has(*property)) {
        return None;
    }
    let [reset, increment, set] = properties.map(|property| {
        let usual = if property == Property::CounterIncrement { 1.0 } else { 0.0 };
        let counters = css.parts(property).chunk_by(|_, next| next.word().is_none());
        let counters = counters.map(|counter| {
            let amount = counter.get(1).and_then(|amount| css.pixels(amount, 1.0));
            format!("{} {}", counter[0], amount.unwrap_or(usual).round())
        });
        if css.has(property) { counters.collect::<Vec<_>>().join(" ") } else { "none".to_owned() }
    });
    Some(Box::new(Counters(reset, increment, set)))
}
