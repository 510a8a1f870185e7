//! The agents' calls, as a chart and two tables.

use maud::{Markup, html};
use waybill_shared::person::{DayStats, Stats};
use waybill_shared::text::printable;
use waybill_shared::wording::count;

pub fn section(stats: &Stats) -> Markup {
    let days = count(stats.days.len(), "day");
    html! {
        section #activity {
            div.row.heading { h2.grow { "Activity" } span.soft { "The last " (days) } }
            @if stats.calls == 0 {
                p.empty { "No agent has called a tool in this time." }
            } @else {
                div.card {
                    p.subject { (count(stats.calls, "call")) ", " (stats.refused) " refused" }
                    (chart(&stats.days))
                    @if stats.instructions > 0 {
                        p {
                            "Escalation rate: " (u64::from(stats.escalated) * 100 / u64::from(stats.instructions)) "%. "
                            span.soft { (stats.escalated) " of " (count(stats.instructions, "instruction")) " went back to the agent." }
                        }
                    }
                }
                (tables(stats))
            }
        }
    }
}

/// A bar for each day, with its refusals at the foot.
fn chart(days: &[DayStats]) -> Markup {
    let busiest = days.iter().map(|day| day.calls).max().unwrap_or(0).max(1);
    let height = |calls: u32| (u64::from(calls) * 100).div_ceil(busiest.into());
    let label = format!("Calls a day, refusals in red; the busiest day had {busiest}");
    html! {
        svg.chart role="img" aria-label=(label) viewBox={ "0 0 " (days.len() * 10) " 100" } preserveAspectRatio="none" {
            @for (place, day) in days.iter().enumerate() {
                g {
                    title { (day.day) ": " (count(day.calls, "call")) ", " (day.refused) " refused" }
                    @for (kind, calls) in [("calls", day.calls), ("refusals", day.refused)] {
                        rect class=(kind) x=(place * 10 + 1) y=(100 - height(calls)) width="8" height=(height(calls)) {}
                    }
                }
            }
        }
        p.row.soft.facts.axis aria-hidden="true" {
            span.nowrap { (days.first().map_or("", |day| &day.day)) } span { (label) } span.nowrap { "Today" }
        }
    }
}

fn tables(stats: &Stats) -> Markup {
    html! {
        div.card { table {
            tr { th { "Tool" } th { "Calls" } th { "Refused" } th { "Median" } th { "95% within" } }
            @for tool in &stats.tools {
                tr {
                    td { code { (printable(tool.tool.trim_start_matches("waybill_"))) } } td { (tool.calls) } td { (tool.refused) }
                    @for time in [tool.median_ms, tool.p95_ms] {
                        td { @if let Some(time) = time { (time) " ms" } @else { "–" } }
                    }
                }
            }
        } }
        @if stats.refused > 0 {
            div.card { table {
                tr { th { "Refused because of" } th { "Calls" } }
                @for (code, calls) in &stats.refusals { tr { td { code { (code) } } td { (calls) } } }
            } }
        }
    }
}
