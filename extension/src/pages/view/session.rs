//! A session in words: whose it is, what it has left, and what it did.

use maud::{Markup, html};
use waybill_shared::catalogue::Tool;
use waybill_shared::id::SessionId;
use waybill_shared::person::{LogLine, SessionView, TabView};
use waybill_shared::session::{Surface, Workspace};
use waybill_shared::wording::count;

use super::text::{address, duration, foreign, moment, seconds_until};

/// Who is calling. An agent chooses its workspace's name, so that is shown as the agent's word.
pub fn caller(surface: Surface, workspace: &Workspace, session: &SessionId) -> Markup {
    html! {
        @match surface {
            Surface::Desk => "The agent on the desk",
            Surface::Page => { "The page at " (address(workspace)) },
            Surface::Mcp | Surface::Http => { "An MCP agent in " (foreign(workspace.as_str())) },
            Surface::Cli => { "A command in " (foreign(workspace.as_str())) },
            Surface::Popup | Surface::Library => "You",
        }
        // Several agents can work in one workspace.
        @if matches!(surface, Surface::Mcp | Surface::Cli) { " " code.soft.nowrap { (session) } }
    }
}

/// Why a session can do no more, if that is so.
pub fn halt(session: &SessionView) -> Option<&'static str> {
    if session.stopped {
        Some("Stopped")
    } else if seconds_until(session.expires_at) == 0 {
        Some("Out of time")
    } else if session.calls_left == 0 {
        Some("Out of calls")
    } else {
        None
    }
}

pub fn budget(session: &SessionView) -> Markup {
    html! {
        @if let Some(halt) = halt(session) {
            p { span.tag.bad { (halt) } " " span.soft { "Its calls are refused until it is renewed." } }
        } @else {
            p.soft {
                (count(session.calls_left, "call")) ", " (count(session.navigations_left, "page load"))
                ", " (duration(seconds_until(session.expires_at))) " left"
            }
        }
    }
}

pub fn tab(tab: &TabView) -> Markup {
    html! {
        div.grow {
            @if !tab.title.is_empty() { div { (foreign(&tab.title)) } }
            div.soft.line { bdi { (waybill_shared::text::printable(&tab.url)) } }
            @if let Some(origin) = &tab.opens { div.soft { "While it is shared, the agent may read all of " (address(origin)) "." } }
        }
        @if tab.shared { span.tag { "Shared" } }
    }
}

pub fn calls(lines: &[LogLine]) -> Markup {
    html! {
        ul.rows {
            @for line in lines { li.row { (call(line)) } }
        }
    }
}

/// One line of the log, in brief.
pub fn call(line: &LogLine) -> Markup {
    html! {
        span.soft.nowrap { (moment(&line.time)) }
        span.grow {
            (deed(line))
            @if let Some(origin) = &line.origin { " " span.soft { (address(origin)) } }
        }
        @if line.tool == LogLine::WRITE && line.outcome == "approval_required" {
            span.tag { "Held" }
        } @else if line.is_refusal() {
            span.tag.bad { "Refused: " (line.outcome.replace('_', " ")) }
        } @else if line.outcome == LogLine::UNFINISHED {
            span.tag { "Unfinished" }
        }
    }
}

fn deed(line: &LogLine) -> Markup {
    let word = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let (arguments, control) = (&line.arguments, &line.arguments["control"]);
    html! {
        @if line.tool == LogLine::WRITE {
            "The page's " (foreign(&format!("{} {}", word(&arguments["method"]), word(&arguments["url"]))))
        } @else {
            @if line.actor() == "person" { "You: " }
            (tool(&line.tool))
            @if control.is_object() { " " (foreign(format!("{} {}", word(&control["role"]), word(&control["name"])).trim())) }
        }
    }
}

/// By its title. A refused call can name a tool that does not exist, in any words.
fn tool(name: &str) -> Markup {
    let is_plain = name.len() <= 40 && name.bytes().all(|c| c.is_ascii_lowercase() || c == b'_');
    match [Surface::Mcp, Surface::Page]
        .into_iter()
        .find_map(|surface| Tool::named(surface, name).ok())
    {
        Some(tool) => html! { (tool.title) },
        None if is_plain => html! { (name.replace('_', " ")) },
        None => foreign(name),
    }
}
