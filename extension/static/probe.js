// The probe reports raw facts about one document to the worker, which decides what they mean.
// It is JavaScript because WASM cannot start in a page with a strict content security policy.
// This file takes the worker's messages. Those injected after it add the answers.

(() => {
  // An element with this id is inherited by the window, and is hidden by a property of its own.
  if (Object.hasOwn(globalThis, "probe")) return;

  /** Only these and custom elements can have a shadow root, and asking the browser is slow. */
  const HOSTS = /^(div|span|p|section|article|aside|blockquote|body|footer|header|main|nav|h[1-6])$|-/;

  /** In pixels. A lower box that scrolls is a field or a list of choices. */
  const MIN_PANE = 200;

  /** @type {Probe["getter"]} */
  const getter = (prototype, name) =>
    Function.prototype.call.bind(/** @type {Function} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get));
  const localName = getter(Element.prototype, "localName");

  /** @type {Probe["shadowOf"]} */
  const shadowOf = (element) =>
    HOSTS.test(localName(element)) && element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null;

  /** @type {Probe["roots"]} */
  const roots = (root = document) => [root, ...[...root.querySelectorAll("*")].flatMap((element) => shadowOf(element) ?? []).flatMap((shadow) => roots(shadow))];

  /** @type {Probe["everywhere"]} */
  const everywhere = (selector, outermost) => roots(outermost).flatMap((root) => [...root.querySelectorAll(selector)]);

  /** @type {Probe["panes"]} */
  const panes = () =>
    everywhere(":not(html, textarea, select, span, a)").filter(
      (box) =>
        box !== document.scrollingElement &&
        box.clientHeight >= MIN_PANE &&
        box.scrollHeight > box.clientHeight + 20 &&
        /auto|scroll/.test(getComputedStyle(box).overflowY) &&
        // The body's overflow is the viewport's, unless the root has its own.
        (box !== document.body || getComputedStyle(document.documentElement).overflowY !== "visible"),
    );

  /** @type {Probe["edges"]} */
  const edges = (box) => [Math.round(box.left), Math.round(box.top), Math.round(box.right), Math.round(box.bottom)];

  /** @type {Probe["focusedElement"]} */
  function focusedElement() {
    let focused = document.activeElement;
    for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
    return focused;
  }

  /** @type {Probe["nextFrame"]} */
  const nextFrame = () =>
    new Promise((resolve) => {
      requestAnimationFrame(() => setTimeout(resolve));
      // A frame that is out of sight gets no animation frames.
      setTimeout(resolve, 250);
    });

  /** @type {Promise<unknown> | null} */
  let painting = null;
  const painted = () => (painting ??= nextFrame().then(nextFrame));
  // A tab that comes back from the background is drawn anew.
  document.addEventListener("visibilitychange", () => (painting = null));

  const ownLoad = () =>
    /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);

  const value = { answers: {}, getter, localName, shadowOf, roots, everywhere, panes, edges, focusedElement, nextFrame, painted, ownLoad };
  Object.defineProperty(globalThis, "probe", { value });

  chrome.runtime.onMessage.addListener((message, _sender, respond) => {
    if (message.op === "offer") return false; // That is for the bridge.
    (async () => Reflect.get(probe.answers, message.op)(message))().then(
      (value) => respond({ Ok: value ?? null }),
      (error) => respond({ Err: String(error) }),
    );
    return true;
  });
})();
