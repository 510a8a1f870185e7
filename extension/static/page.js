// Loads the popup, the desk or the library, which are written in Rust.
import "./ask.js";
import init, { start_page } from "./waybill.js";

await init();
start_page();
