//! Whole tasks in real applications, each judged by the application's own records.

mod application;
mod attempt;
mod judge;
mod line;
mod records;
mod session;
mod task;

pub use self::attempt::{Attempt, Outcome};
pub use self::task::Task;
