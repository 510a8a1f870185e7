// Runs in the page's own world, on origins that may ask the wallet, since no API lets an extension
// answer the Digital Credentials API. The page can change all of this, so nothing here is trusted.

(() => {
  const INSTALLED = Symbol.for("waybill.credentials");
  const container = globalThis.CredentialsContainer?.prototype;
  if (!container || INSTALLED in container) return;
  Object.defineProperty(container, INSTALLED, { value: true });
  const { get } = container;
  const Digital = /** @type {any} */ (globalThis).DigitalCredential;
  const allows = Digital?.userAgentAllowsProtocol;
  if (allows) Digital.userAgentAllowsProtocol = (/** @type {string} */ protocol) => /^openid4vp-v1-(un)?signed$/.test(protocol) || allows.call(Digital, protocol);

  /** Events on the document, unlike messages to the window, cannot come from another origin's frame.
   * @param {string} requests @param {AbortSignal} [signal] @returns {Promise<{ Ok?: any, Err?: { code: string, message: string } }>} */
  const ask = (requests, signal) =>
    new Promise((resolve, reject) => {
      const id = `waybill-${crypto.randomUUID()}`;
      document.addEventListener(id, (event) => resolve(JSON.parse(/** @type {CustomEvent} */ (event).detail)), { once: true });
      signal?.addEventListener("abort", () => (document.dispatchEvent(new Event(`${id}-abort`)), reject(signal.reason)));
      const isUnheard = document.dispatchEvent(new CustomEvent("waybill-present", { detail: JSON.stringify([id, requests]), cancelable: true }));
      if (isUnheard) resolve({});
    });

  /** @param {CredentialRequestOptions & { digital?: { requests?: unknown } }} [options] */
  container.get = async function (options) {
    const requests = options?.digital?.requests;
    if (!Array.isArray(requests) || options?.signal?.aborted) return get.call(this, options);
    const { Ok: found, Err: refusal } = await ask(JSON.stringify(requests), options?.signal);
    if (refusal?.code === "invalid_input") throw new TypeError(refusal.message);
    if (refusal) throw new DOMException("The request was not allowed.", "NotAllowedError");
    if (!found) return get.call(this, options);
    const members = { ...found, id: "", type: "digital", toJSON: () => found };
    return Object.create((Digital ?? Credential).prototype, Object.getOwnPropertyDescriptors(members));
  };
})();
