// Part of the probe: other extensions' frames. The browser refuses the debugger, and so the mouse and
// the keyboard, while a tab has one. A password manager adds one whenever a field gets the focus.

(() => {
  if (probe.guests) return;

  // In milliseconds.
  /** If the worker dies, they are welcome again after this. */
  const LONGEST = 20_000;
  /** How long the debugger may take to attach. */
  const ATTACHING = 3000;

  /** @param {Element} frame @returns {boolean} */
  const isGuest = (frame) => /^\s*chrome-extension:/i.test(frame.getAttribute("src") ?? "");

  // Even a frame that is taken out at once has cost the debugger, which the worker then attaches again.
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      for (const node of type === "attributes" ? [target] : addedNodes) if (node instanceof Element) sweep(node);
    }
  });
  const OPTIONS = { subtree: true, childList: true, attributeFilter: ["src"] };
  let timer = 0;

  // A tab in the background has the focus only by the debugger. If a manager heard it come back, it would add its frame again.
  /** @type {Element | null} */ let resting = null;
  for (const type of ["blur", "focusout", "focus", "focusin"]) {
    const listener = (/** @type {Event} */ event) => {
      const isLeaving = type === "blur" || type === "focusout";
      if (!timer || !event.isTrusted || event.target !== document.activeElement) return;
      if (isLeaving && !document.hasFocus()) resting = document.activeElement;
      if (event.target === resting) event.stopImmediatePropagation();
      if (type === "focusin") resting = null;
    };
    addEventListener(type, listener, true);
  }

  /** @param {Element | ShadowRoot} root */
  function sweep(root) {
    const inside = (root instanceof Element ? Element : DocumentFragment).prototype.querySelectorAll.call(root, "*");
    for (const element of root instanceof Element ? [root, ...inside] : inside) {
      if (element instanceof HTMLIFrameElement && isGuest(element)) element.remove();
      const shadow = probe.shadowOf(element);
      if (shadow && timer) observer.observe(shadow, OPTIONS);
      if (shadow) sweep(shadow);
    }
  }

  function admit() {
    clearTimeout(timer);
    timer = 0;
    observer.disconnect();
  }

  function keepOut(time = LONGEST) {
    clearTimeout(timer);
    timer = setTimeout(admit, time);
    observer.observe(document, OPTIONS);
  }

  probe.answers.Evict = () => {
    if (!timer) keepOut(ATTACHING);
    if (!document.hasFocus()) resting = document.activeElement;
    sweep(document.documentElement);
  };
  probe.guests = { keepOut, admit };
})();
