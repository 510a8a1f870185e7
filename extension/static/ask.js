// How the extension's pages and the bridge ask the worker. Both ways it is JSON text, which keeps its
// order and its nulls. Each question has a port of its own, whose closing tells that the asker has gone.

/** A question that is given up is still answered. @type {(message: string, signal?: AbortSignal) => Promise<string>} */
globalThis.askWorker = (message, signal) =>
  new Promise((resolve, reject) => {
    const port = chrome.runtime.connect();
    const giveUp = () => port.postMessage(null);
    const close = () => (signal?.removeEventListener("abort", giveUp), port.disconnect());
    port.onMessage.addListener((answer) => (resolve(answer), close()));
    port.onDisconnect.addListener(() => (reject(new Error(chrome.runtime.lastError?.message ?? "its worker has ended")), close()));
    port.postMessage(message);
    signal?.addEventListener("abort", giveUp);
  });
