//! Whole tasks in real applications, each judged by the application's own records.

mod application;
mod attempt;
mod judge;
mod line;
mod person;
mod records;
mod session;
mod task;
mod witness;

pub use self::attempt::{Attempt, Outcome};
pub use self::person::Setting;
pub use self::task::Task;
