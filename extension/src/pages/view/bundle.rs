//! Every string that a bundle will carry away, and what stays.

use maud::{Markup, html};
use waybill_shared::person::{BundlePreview, CapturePreview};
use waybill_shared::record::ClaimRecord;
use waybill_shared::wording::count;

use super::text::{moment, quotation, warnings, whole};
use super::{answer, secrets};

pub fn contents(preview: &BundlePreview, is_cited: bool) -> Markup {
    html! {
        @if !is_cited {
            p.warning { "Whole pages leave as you would see them, with their HTML, pictures, hidden text and screenshots." }
        }
        (secrets::findings(&preview.secrets))
        div.contents tabindex="0" role="group" aria-label="Everything in the bundle" {
            @for line in preview.plan.iter().flat_map(|plan| plan.intent.iter().chain(&plan.criteria).chain(&plan.lens)) {
                p { span.soft { "Plan " } (whole(line)) }
            }
            @if let Some(answer) = &preview.answer { (answer::leaving(answer, is_cited)) }
            @for capture in &preview.captures { (page(capture)) }
            @for one in &preview.claims { (claim(one)) }
            p.soft { "Signed with your key " code { (preview.signer) } }
        }
        h3.label { "What stays" }
        @if is_cited {
            p {
                "Every other sentence, all HTML and all screenshots"
                @if preview.withheld > 0 { ", and the " (count(preview.withheld, "page")) " that no claim quotes" }
                "."
                @if preview.withheld_claims > 0 { " Also " (count(preview.withheld_claims, "withdrawn claim")) ", which the bundle only counts." }
            }
        } @else {
            p { "Nothing of this run." }
        }
    }
}

fn page(
    CapturePreview { provenance, passages, unshown, files, resources }: &CapturePreview,
) -> Markup {
    html! {
        section {
            p { span.soft { "Page " } (whole(&provenance.title)) " " span.soft { (moment(&provenance.captured_at)) } }
            @if let Some(url) = &provenance.url { p { (whole(url)) } }
            @if let Some(how) = &provenance.obtained {
                @for line in how.requested_url.iter().chain(&how.archive_url).chain([&how.statement]) { p { (whole(line)) } }
            }
            @if let Some(tls) = &provenance.tls { p { span.soft { "Certificate " } (whole(&tls.subject)) " " (whole(&tls.issuer)) } }
            @for passage in passages.iter().filter(|passage| !passage.is_empty()) { (quotation(passage.trim())) }
            @if *unshown > 0 { p.warning { (count(*unshown, "more byte")) " of text leave too, more than fits here." } }
            @if !files.is_empty() { p.soft { "Files: " @for file in files { code { (file.name) } " " } @if *resources > 0 { "and " (resources) " of its pictures, fonts and style sheets" } } }
            (warnings(&provenance.warnings))
        }
    }
}

fn claim(claim: &ClaimRecord) -> Markup {
    html! {
        section {
            p {
                span.soft { @if claim.withdrawn_at.is_some() { "Withdrawn claim " } @else { "Claim " } }
                (whole(&claim.statement))
                @if let Some(kind) = &claim.kind { " " (whole(kind)) }
                @if let Some(support) = &claim.support { " " (answer::tag(support.verdict)) }
            }
            @if let Some(support) = &claim.support { (answer::reasons(support)) }
            (warnings(&claim.warnings))
        }
    }
}
