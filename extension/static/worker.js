// Loads the worker, which is written in Rust.
import init, { start_worker } from "./waybill.js";

// A service worker may not await at its top level.
void init().then(start_worker);
