// Carries what credentials.js asks to the worker, which learns the origin from the browser.

(() => {
  const INSTALLED = Symbol.for("waybill.relay");
  if (INSTALLED in globalThis) return;
  Object.defineProperty(globalThis, INSTALLED, { value: true });

  document.addEventListener("waybill-present", async (event) => {
    // When the extension is reloaded, its old relay lives on, cut off.
    if (!chrome.runtime?.id) return;
    const [id, requests] = JSON.parse(/** @type {CustomEvent} */ (event).detail).map(String);
    event.preventDefault();
    const controller = new AbortController();
    document.addEventListener(`${id}-abort`, () => controller.abort(), { once: true });
    const detail = await globalThis.askWorker(JSON.stringify({ Present: { requests } }), controller.signal).catch(() => '{"Err":{}}');
    document.dispatchEvent(new CustomEvent(id, { detail }));
  });
})();
