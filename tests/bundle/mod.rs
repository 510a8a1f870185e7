//! Bundles, as `waybill verify` and a reader see them.

mod archive;
mod cited;
mod derived;
mod report;
mod rezip;
mod tamper;
mod wasm;
mod withheld;
