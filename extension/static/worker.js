// Loads the worker, which is written in Rust.
import init, { start_worker, worker_cite, worker_heard, worker_message, worker_woken } from "./waybill.js";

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
// A request that an earlier worker has had pause would be sent, unjudged, at the next detach.
chrome.debugger.onEvent.addListener((source, method, parameters) => {
  if (method === "Fetch.requestPaused" || method === "Target.attachedToTarget") void started.then(() => worker_heard(source, method, parameters));
});
chrome.contextMenus.onClicked.addListener((entry, tab) => void started.then(() => worker_cite(tab, entry.selectionText)));
chrome.commands.onCommand.addListener((_name, tab) => void started.then(() => worker_cite(tab)));
chrome.runtime.onStartup.addListener(() => void started.then(worker_woken));
chrome.alarms.onAlarm.addListener(() => void started.then(worker_woken));
