//! What the report shows of a written answer, and of any verdict.

use maud::{Markup, html};
use waybill_shared::net::WebUrl;
use waybill_shared::record::{
    Answer, Block, BlockKind, Ruling, Statement, Support, Tally, Warning,
};
use waybill_shared::text::printable;

/// The document itself. Each statement is a link to its verdict and its passages.
pub(super) fn document(answer: &Answer) -> Markup {
    let mut numbers = 1..;
    let is_listed = |block: &Block| matches!(block.kind, BlockKind::Item | BlockKind::Row);
    html! {
        article.document #answer {
            @for blocks in answer.blocks.chunk_by(|one, next| is_listed(one) && is_listed(next)) {
                @let block = &blocks[0];
                @match block.kind {
                    BlockKind::Heading => h3 dir="auto" { (printable(&block.text)) },
                    BlockKind::Code => pre { (printable(&block.text)) },
                    BlockKind::Reference => p.label dir="auto" { (printable(&block.text)) },
                    BlockKind::Paragraph => p dir="auto" { (marked(block, &mut numbers)) },
                    BlockKind::Item | BlockKind::Row => ul {
                        @for item in blocks { li dir="auto" { (marked(item, &mut numbers)) } }
                    },
                }
            }
        }
    }
}

/// Those that need a look, worst first, and then the others. `passages` shows a statement's.
pub(super) fn statements(answer: &Answer, passages: impl Fn(&Statement) -> Markup) -> Markup {
    let mut all: Vec<_> = (1..).zip(answer.statements()).filter(|(_, one)| has_card(one)).collect();
    all.sort_by_key(|(_, one)| (!one.support.verdict.is_failure(), one.support.verdict));
    html! {
        @for (number, statement) in all {
            article id={ "statement-" (number) } {
                p.label { (tag(statement.support.verdict)) " Statement " (number) " · " a href={ "#said-" (number) } { "in the answer" } }
                h3 dir="auto" { (printable(&statement.text)) }
                (reasons(&statement.support))
                (passages(statement))
                @for source in answer.sources_of(statement) {
                    p.label { "Cites " @match source.url.parse::<WebUrl>() {
                        Ok(url) => a href=(url) { (url) },
                        Err(_) => (printable(&source.url)),
                    } }
                }
            }
        }
    }
}

/// Those of a claim's warnings that its statement's reasons do not give already.
pub(super) fn other_warnings(statement: &Statement, warnings: &[Warning]) -> Vec<Warning> {
    let is_given = |warning: &Warning| {
        warning.code == "unsupported_figure"
            || statement.support.reasons.iter().any(|reason| reason.code == warning.code)
    };
    warnings.iter().filter(|warning| !is_given(warning)).cloned().collect()
}

pub(super) fn tally(tally: &Tally) -> Markup {
    html! {
        p.tally { @for (ruling, count) in tally.iter() { span class={ "tag " (ruling.tone()) } { (count) " " (ruling.words()) } " " } }
    }
}

/// Who gave the verdicts.
pub(super) fn methods<'a>(all: impl Iterator<Item = &'a Support>) -> Markup {
    let mut methods: Vec<_> = all.filter_map(|support| support.method.as_deref()).collect();
    methods.sort_unstable();
    methods.dedup();
    let name = |method: &&str| match *method {
        Support::WORDS => "comparing words and figures alone".to_owned(),
        model => format!("the model {}", printable(model)),
    };
    html! {
        "A found quote is not a supported statement. "
        @if methods.is_empty() { "Nothing here was judged for support." }
        @else {
            "The verdicts are the signer's advice, by " (methods.iter().map(name).collect::<Vec<_>>().join(" or "))
            ", and can be wrong."
        }
    }
}

pub(super) fn tag(ruling: Ruling) -> Markup {
    html! { span class={ "tag " (ruling.tone()) } { (ruling.words()) } }
}

pub(super) fn reasons(support: &Support) -> Markup {
    html! {
        @if !support.reasons.is_empty() {
            ul.reasons { @for reason in &support.reasons { li dir="auto" { (printable(&reason.to_string())) } } }
        }
    }
}

fn marked(block: &Block, numbers: &mut impl Iterator<Item = usize>) -> Markup {
    html! {
        (printable(&block.text))
        @for (statement, number) in block.statements.iter().zip(numbers) {
            @let verdict = statement.support.verdict;
            a id={ "said-" (number) } class={ "said " (verdict.tone()) } href=[has_card(statement).then(|| format!("#statement-{number}"))] {
                span { (printable(&statement.text)) } " " (tag(verdict))
            }
            " "
        }
    }
}

fn has_card(statement: &Statement) -> bool {
    statement.support.verdict != Ruling::Uncited || !statement.support.reasons.is_empty()
}

pub(super) fn warnings(warnings: &[Warning]) -> Markup {
    html! { @for warning in warnings { p.warning { (warning.message) " " code { (warning.code) } } } }
}
