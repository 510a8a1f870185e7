// The bridge registers the page tools that the worker offers, and relays their calls. It decides
// nothing. It is JavaScript because WASM cannot start in a page with a strict content security policy.

/** @typedef {{ definition: ToolDefinition, once: boolean }} Offer */

(() => {
  const INSTALLED = Symbol.for("waybill.bridge");
  const context = document.modelContext;
  if (INSTALLED in globalThis || !context) return;
  Object.defineProperty(globalThis, INSTALLED, { value: true });

  /** @type {Map<string, { description: string, controller: AbortController, isListed: boolean }>} */
  const registered = new Map();
  /** @type {Set<string>} */
  const evicted = new Set();
  /** A tool for one use must not come back while that use is under way. @type {Set<string>} */
  const inUse = new Set();
  /** @type {Offer[]} */
  let offers = [];

  /** @param {object} message @param {AbortSignal} [signal] @returns {Promise<unknown>} The result, or a refusal's. */
  async function send(message, signal) {
    try {
      const answer = JSON.parse(await globalThis.askWorker(JSON.stringify(message), signal));
      return answer.Err ? { error: answer.Err } : answer.Ok;
    } catch {
      const [message, hint] = ["Waybill's extension did not answer", "Try again."];
      return { error: { code: "browser_unavailable", message, hint } };
    }
  }

  /** @param {string} name */
  function unregister(name) {
    registered.get(name)?.controller.abort();
    registered.delete(name);
  }

  /** @param {string} tool */
  function reportEvicted(tool) {
    if (!registered.has(tool) || evicted.has(tool)) return;
    evicted.add(tool);
    void send({ Evicted: { tool } });
  }

  /** @param {Offer} offer */
  function register({ definition, once }) {
    const { name, description } = definition;
    const entry = { description, controller: new AbortController(), isListed: false };
    /** @param {unknown} input @param {{ signal?: AbortSignal }} [options] */
    const execute = async (input, options) => {
      if (once) {
        // Before any await, or a second call would get through.
        inUse.add(name);
        unregister(name);
      }
      const result = await send({ Call: { tool: name, input: JSON.stringify(input ?? null) } }, options?.signal);
      if (inUse.delete(name)) mirror();
      return result;
    };
    registered.set(name, entry);
    context?.registerTool({ ...definition, execute }, { signal: entry.controller.signal }).then(
      () => (entry.isListed = true),
      // Any other failure means that this page has WebMCP switched off.
      (error) => /duplicate/i.test(String(error)) && reportEvicted(name),
    );
  }

  function mirror() {
    for (const name of [...registered.keys()]) {
      if (!offers.some((offer) => offer.definition.name === name)) unregister(name);
    }
    for (const offer of offers) {
      if (!registered.has(offer.definition.name) && !inUse.has(offer.definition.name)) register(offer);
    }
    forms.disconnect();
    if (offers.length > 0) forms.observe(document, { subtree: true, childList: true, attributeFilter: ["toolname"] });
  }

  // A page evicts a tool with a <form toolname>. The form is seen even if an exact copy follows.
  const forms = new MutationObserver((changes) => {
    for (const change of changes) {
      for (const node of change.type === "attributes" ? [change.target] : change.addedNodes) {
        if (!(node instanceof Element) || !node.isConnected) continue;
        for (const form of [node, ...Element.prototype.querySelectorAll.call(node, "form[toolname]")]) {
          if (form instanceof HTMLFormElement) reportEvicted(Element.prototype.getAttribute.call(form, "toolname") ?? "");
        }
      }
    }
  });

  context.addEventListener("toolchange", async () => {
    const expected = [...registered].filter(([, entry]) => entry.isListed);
    const listed = await context.getTools().catch(() => null);
    for (const [name, entry] of listed ? expected : []) {
      const isThere = listed?.some((tool) => tool.name === name && tool.description === entry.description);
      if (!isThere && registered.get(name) === entry) reportEvicted(name);
    }
  });

  // When the extension is reloaded, its old bridge lives on, cut off. It makes way for the new one.
  const REPLACED = "waybill-bridge-replaced";
  document.dispatchEvent(new Event(REPLACED));
  document.addEventListener(REPLACED, () => {
    if (chrome.runtime?.id) return;
    offers = [];
    mirror();
  });

  chrome.runtime.onMessage.addListener((message, _sender, respond) => {
    if (message.op !== "offer") return;
    offers = message.offers;
    mirror();
    respond(null);
  });
})();
