//! Bundles, as `waybill verify` and a reader see them.

mod archive;
mod cited;
mod report;
mod rezip;
mod tamper;
