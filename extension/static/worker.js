// Loads the worker, which is written in Rust.
import init, { start_worker, worker_message, worker_woken } from "./waybill.js";

// A service worker may not await at its top level, and is woken only for listeners added here.
const started = init().then(start_worker);

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  void started.then(() => worker_message(message, sender)).then(respond);
  return true;
});
chrome.runtime.onStartup.addListener(() => void started.then(worker_woken));
chrome.alarms.onAlarm.addListener(() => void started.then(worker_woken));
