// Loads the worker, which is written in Rust.
import init, { start_worker, worker_message, worker_woken } from "./waybill.js";

const began = performance.now();
// A service worker may not await at its top level, and is woken only for listeners added here.
// The browser's performance tools show the measure.
const started = init().then(() => (performance.measure("start-up", { start: began }), start_worker()));

// ask.js is the other end.
chrome.runtime.onConnect.addListener((port) => {
  const [{ sender }, givenUp] = [port, Promise.withResolvers()];
  let isOpen = true;
  port.onDisconnect.addListener(() => ((isOpen = false), givenUp.resolve(chrome.runtime.lastError)));
  port.onMessage.addListener(async (message) => {
    if (message === null) return givenUp.resolve(null);
    await started;
    const answer = await worker_message(message, sender, givenUp.promise);
    if (isOpen) port.postMessage(answer);
  });
});
chrome.runtime.onStartup.addListener(() => void started.then(worker_woken));
chrome.alarms.onAlarm.addListener(() => void started.then(worker_woken));
