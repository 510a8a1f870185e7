//! The throw-away browser.

mod gate;
