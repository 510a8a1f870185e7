//! Kills, crowds, and tabs and pages that fail. `docs/upkeep.md` says what must hold.

mod hosts;
#[path = "../../tests/faults/killer.rs"]
mod killer;
mod pages;
#[path = "../../tests/faults/work.rs"]
mod work;
