//! Whether the host and WebMCP are there, and the fix when they are not.

use maud::{Markup, html};
use waybill_shared::text::printable;
use waybill_shared::wire::VERSION;

use crate::message::Board;

pub const WEBMCP_FLAG: &str = "chrome://flags/#enable-webmcp-testing";

pub fn state(board: &Board) -> Markup {
    let (tone, words) = match board {
        Board::Connecting => ("", "Connecting…"),
        Board::Isolated => ("", "Isolated"),
        Board::Connected(overview) if overview.problem.is_some() => ("bad", "Paused"),
        Board::Connected(_) => ("good", "Connected"),
        _ => ("bad", "Not connected"),
    };
    html! { span class={ "state " (tone) } { (words) } }
}

/// What stands in the way, if anything does. `retry` is the control that tries the host again.
pub fn trouble(board: &Board, retry: usize) -> Markup {
    let (headline, fix) = match board {
        Board::Connecting => return html! {},
        Board::Isolated => {
            return html! {
                section #trouble .card {
                    h2 { "This is a throw-away browser" }
                    p { "Waybill started it for one agent and deletes it afterwards. It has none of your logins, \
                        and there is nothing to manage here." }
                }
            };
        }
        Board::HostMissing => (
            "The Waybill program is not set up for this browser",
            html! {
                p { "It keeps the records and signs them. Run this in a terminal:" }
                pre { "waybill install" }
            },
        ),
        Board::HostDown { reason } => (
            "The Waybill program is not running",
            html! {
                p.soft { (printable(reason)) }
                p { "Waybill keeps trying to start it. To find the cause, run:" }
                pre { "waybill doctor" }
            },
        ),
        Board::VersionsDiffer { host } => (
            "The extension and the program have different versions",
            html! {
                p { "The extension is " (VERSION) " and the program is " (printable(host))
                    ". Run this, then reload the extension:" }
                pre { "waybill install" }
            },
        ),
        Board::Connected(overview) => match &overview.problem {
            Some(problem) => {
                ("Nothing is allowed until this is fixed", html! { pre { (printable(problem)) } })
            }
            None => return html! {},
        },
    };
    html! {
        section #trouble .card.bad role="alert" {
            h2 { (headline) }
            (fix)
            @if !matches!(board, Board::Connected(_)) { button data-do=(retry) { "Try again" } }
        }
    }
}

/// `open` is the control that opens [`WEBMCP_FLAG`].
pub fn webmcp_fix(open: usize) -> Markup {
    html! {
        p { "Agents inside the browser need it; agents that use " code { "waybill mcp" } " do not. Enable "
            code { (WEBMCP_FLAG) } ", then restart the browser." }
        button data-do=(open) { "Open the setting" }
    }
}
