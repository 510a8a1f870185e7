// The probe reports raw facts about one document to the worker, which decides what they mean.
// It is JavaScript because WASM cannot start in a page with a strict content security policy.
// shared/src/page/facts.rs reads what it writes.

/** @typedef {[number, number, number, number]} Quad A box's four edges, or a colour's channels. */
/** @typedef {{ index: number, boxed: boolean, clips: boolean, positioned: boolean }} StyleEntry */
/** @typedef {{ op: "read", nonce: string, parentNonce: string | null, openRootsOnly?: boolean }} Read */
/** @typedef {{ op: "activity" } | { op: "selection" } | Read} Question */

(() => {
  const INSTALLED = Symbol.for("waybill.probe");
  if (INSTALLED in globalThis) return;
  Object.defineProperty(globalThis, INSTALLED, { value: true });

  const MAX_NODES = 600_000;
  const MAX_CHARACTERS = 10_000_000;
  const MAX_SELECTION = 8000;
  const PICTURES = new Set(["img", "video", "canvas", "svg"]);
  /** These hold documents that the parent has no handle on, so they are never read. */
  const SEALED_FRAMES = new Set(["embed", "fencedframe"]);
  const NOT_WALKED = new Set(["script", "noscript", "template", "iframe", "input", "textarea"]);
  const WITHOUT_TEXT = new Set(["hidden", "checkbox", "radio", "file", "image", "range", "color"]);
  const BUTTONS = new Set(["button", "submit", "reset"]);
  const SECRET_NAME =
    /passw|passcode|one-time-code|\bcc-|\bcc_?(num|exp)|card.?(n[uor]|code|exp)|credit.?card|cv[vc]|\bcsc\b|security.?code/i;

  /**
   * A form's controls shadow its properties by name, so those of any element are read through this.
   * @param {object} prototype
   * @param {string} name
   * @returns {(node: Node) => any}
   */
  const getter = (prototype, name) => {
    const get = Object.getOwnPropertyDescriptor(prototype, name)?.get;
    return (node) => get?.call(node);
  };
  const firstChild = getter(Node.prototype, "firstChild");
  const nextSibling = getter(Node.prototype, "nextSibling");
  const localName = getter(Element.prototype, "localName");
  const openShadowOf = getter(Element.prototype, "shadowRoot");
  const { getAttribute, getAttributeNames, getBoundingClientRect } = Element.prototype;

  /** @type {(element: Element) => ShadowRoot | null} */
  const shadowOf = (element) =>
    element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null;

  /** @type {(box: DOMRect) => Quad} */
  const edges = (box) => [
    Math.round(box.left),
    Math.round(box.top),
    Math.round(box.right),
    Math.round(box.bottom),
  ];

  // --- Activity ---

  let changedAt = performance.now();
  let sawScript = false;
  /** @type {WeakSet<Node>} */
  const watched = new WeakSet();
  const observer = new MutationObserver(() => {
    changedAt = performance.now();
  });

  /** An observer does not see into shadow roots, so each needs its own. @param {Document | ShadowRoot} root */
  function watch(root) {
    if (!watched.has(root)) {
      watched.add(root);
      const attributeFilter = ["class", "hidden", "open"];
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter });
    }
    sawScript ||= root.querySelector("script, [onload], [onerror], meta[http-equiv=refresh i]") !== null;
    if (!sawScript) return;
    for (const element of root.querySelectorAll("*")) {
      const shadow = shadowOf(element);
      if (shadow) watch(shadow);
    }
  }

  /** @returns {object} Whatever says that the document may still change. */
  function activity() {
    watch(document);
    const remaining = document.getAnimations().map((animation) => {
      const { endTime, localTime } = animation.effect?.getComputedTiming() ?? {};
      return animation.playState === "running" ? Number(endTime) - Number(localTime) : 0;
    });
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
      performance.getEntriesByType("navigation")
    );
    return {
      loading: document.readyState !== "complete",
      scripted: sawScript,
      blank: sawScript && document.body?.innerText.trim() === "",
      quietFor: performance.now() - Math.max(changedAt, navigation?.loadEventEnd ?? 0),
      animations: remaining.filter((left) => Number.isFinite(left) && left > 0).slice(0, 100),
      title: document.title.slice(0, 2000).toWellFormed(),
      contentType: document.contentType,
      httpStatus: navigation?.responseStatus || null,
    };
  }

  // --- Frames ---
  // Chrome does not say which frame an <iframe> holds. So the parent's probe posts the element's
  // slot to the frame, whose probe reports it.

  /** @type {{ nonce: string, slot: number } | null} */
  let posted = null;
  let onPosted = () => {};

  /** @param {MessageEvent} event */
  function receiveSlot(event) {
    if (!event.isTrusted || event.source !== window.parent || !event.data?.waybillFrame) return;
    event.stopImmediatePropagation();
    posted = event.data.waybillFrame;
    onPosted();
  }

  /** @type {(nonce: string) => Promise<number | null>} */
  const slotUnder = (nonce) =>
    new Promise((resolve) => {
      onPosted = () => posted?.nonce === nonce && resolve(posted.slot);
      onPosted();
      setTimeout(() => resolve(null), 500);
    });

  // --- Styles ---

  /** @type {OffscreenCanvasRenderingContext2D | null} */
  let canvas = null;

  /** @param {string} css @returns {Quad} */
  function colour(css) {
    const plain = /^rgba?\(([\d.]+), ([\d.]+), ([\d.]+)(?:, ([\d.]+))?\)/.exec(css);
    if (plain) return [Number(plain[1]), Number(plain[2]), Number(plain[3]), Number(plain[4] ?? 1)];
    // Painting it converts any other colour space.
    canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!canvas) return [0, 0, 0, 1];
    canvas.reset();
    canvas.fillStyle = css.slice(0, css.indexOf(")") + 1);
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
    return [red, green, blue, alpha / 255];
  }

  /** @param {Element} element @param {CSSStyleDeclaration} css @param {string} display */
  function computed(element, css, display) {
    const { position, textShadow } = css;
    const backgroundImage = css.backgroundImage !== "none";
    const [overflowX, overflowY = overflowX] = css.overflow.split(" ");
    const fill = element instanceof SVGElement ? css.fill : css.webkitTextFillColor;
    const stroke = fill.startsWith("rgba") && css.webkitTextStrokeWidth !== "0px";
    return {
      display,
      position,
      overflowX,
      overflowY,
      backgroundImage,
      visibility: css.visibility,
      contentVisibility: css.contentVisibility,
      opacity: Number(css.opacity),
      filter: css.filter,
      float: css.float,
      clip: position === "static" ? "auto" : css.clip,
      clipPath: css.clipPath,
      ink: fill,
      outline: stroke ? css.webkitTextStrokeColor : textShadow === "none" ? null : textShadow,
      background: css.backgroundColor,
      backgroundClip: backgroundImage ? css.backgroundClip : "border-box",
      fontSize: parseFloat(css.fontSize) || 0,
      whiteSpaceCollapse: css.whiteSpaceCollapse,
      textTransform: css.textTransform,
      textDecorationLine: css.textDecorationLine,
      verticalAlign: css.verticalAlign,
    };
  }

  /** @param {Element} element @returns {boolean} */
  const isDecorated = (element) =>
    ["::before", "::after"].some((pseudo) => {
      const css = getComputedStyle(element, pseudo);
      if (css.content === "none" || css.position !== "absolute") return false;
      return css.backgroundImage !== "none" || colour(css.backgroundColor)[3] > 0;
    });

  /**
   * Everything that scrolling can bring into `box`. Some layouts scroll towards their start.
   * @param {Element} element @param {Quad} box @param {CSSStyleDeclaration} css @returns {Quad}
   */
  function reach(element, box, css) {
    const [left, top] = [box[0] - element.scrollLeft, box[1] - element.scrollTop];
    const [width, height] = [element.scrollWidth, element.scrollHeight];
    const reversed = css.flexDirection.endsWith("reverse");
    const leftwards = reversed || css.direction === "rtl" || css.writingMode === "vertical-rl";
    const right = left + Math.max(width, box[2] - box[0]);
    const bottom = top + Math.max(height, box[3] - box[1]);
    const start = leftwards ? left + element.clientWidth - width : left;
    return [start || 0, (reversed ? top - height : top) || 0, right || 0, bottom || 0];
  }

  /** @param {Element} root @returns {boolean} */
  function isDark(root) {
    const declared = getComputedStyle(root).colorScheme;
    const meta = document.querySelector("meta[name=color-scheme]")?.getAttribute("content");
    const schemes = declared === "normal" ? (meta ?? "") : declared;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches;
    return schemes.includes("dark") && (preferred || !schemes.includes("light"));
  }

  // --- Fields ---

  /** @param {string} value @returns {boolean} */
  function isCardNumber(value) {
    const digits = value.replace(/[ -]/g, "");
    if (!/^\d{13,19}$/.test(digits)) return false;
    const doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    const terms = [...digits].reverse().map((digit, i) => (i % 2 ? doubled[Number(digit)] : Number(digit)));
    return terms.reduce((sum, term) => sum + term) % 10 === 0;
  }

  /**
   * The value of a password or card field never leaves the probe.
   * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field @returns {boolean}
   */
  function isSecret(field) {
    if (BUTTONS.has(field.type)) return false;
    const attributes = ["type", "autocomplete", "name", "id", "aria-label", "placeholder"];
    const names = attributes.map((name) => field.getAttribute(name));
    const labels = Array.from(field.labels ?? [], (label) => label.textContent);
    const masked = getComputedStyle(field).getPropertyValue("-webkit-text-security");
    return SECRET_NAME.test([...names, ...labels].join(" ")) || isCardNumber(field.value) || /disc|circle|square/.test(masked);
  }

  /** @returns {string} What the person has selected, unless it is in a secret field. */
  function selection() {
    const selected = getSelection();
    let focused = document.activeElement;
    for (let inner = focused; inner; inner = shadowOf(inner)?.activeElement ?? null) focused = inner;
    // A selection inside a field is reported as standing just before the field.
    const ahead = selected?.isCollapsed ? selected.anchorNode?.childNodes[selected.anchorOffset] : null;
    const inSecret = [focused, ahead].some(
      (node) => (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) && isSecret(node),
    );
    return inSecret ? "" : String(selected ?? "").slice(0, MAX_SELECTION).toWellFormed();
  }

  // --- The walk ---

  /** The children that are rendered in an element's place. @param {Element | ShadowRoot} parent @returns {Node[]} */
  function childrenOf(parent) {
    const children = parent instanceof HTMLSlotElement ? parent.assignedNodes() : [];
    if (children.length > 0) return children;
    for (let child = firstChild(parent); child; child = nextSibling(child)) children.push(child);
    return children;
  }

  /** @param {Read} question @returns {string} The facts, as JSON. */
  function walk({ nonce, openRootsOnly }) {
    /** @type {unknown[]} */ const nodes = [];
    /** @type {object[]} */ const styles = [];
    /** @type {Map<string, StyleEntry>} */ const known = new Map();
    const range = document.createRange();
    let [textLeft, markupLeft, slots] = [MAX_CHARACTERS, MAX_CHARACTERS, 0];

    /** @param {Element} element @param {CSSStyleDeclaration} css @returns {StyleEntry | null} */
    function intern(element, css) {
      const { display } = css;
      if (display === "none" || display === "") return null;
      const style = computed(element, css, display);
      const key = Object.values(style).join();
      let entry = known.get(key);
      if (!entry) {
        const background = colour(style.background);
        const outline = style.outline && colour(style.outline);
        const clips = style.overflowX !== "visible" || style.overflowY !== "visible";
        const cut = style.clip !== "auto" || style.clipPath !== "none";
        const boxed = clips || cut || style.backgroundImage || background[3] > 0;
        entry = { index: styles.length, boxed, clips, positioned: style.position !== "static" };
        styles.push({ ...style, ink: colour(style.ink), outline, background });
        known.set(key, entry);
      }
      return entry;
    }

    /** @param {string} text @param {Quad | null} box */
    function addText(text, box) {
      nodes.push({ t: [text.slice(0, textLeft).toWellFormed(), box] });
      textLeft -= text.length;
    }

    /** @param {Text} node @returns {Quad | null} */
    function boxOf(node) {
      if (!/\S/.test(node.data)) return null;
      // A drop-down list draws its chosen option itself.
      const option = node.parentNode;
      const list = option instanceof HTMLOptionElement ? option.closest("select") : null;
      if (list && option instanceof HTMLOptionElement) {
        return option.selected || list.multiple || list.size > 1 ? edges(list.getBoundingClientRect()) : null;
      }
      range.selectNodeContents(node);
      const box = range.getBoundingClientRect();
      return box.width > 0 || box.height > 0 ? edges(box) : null;
    }

    /** @param {Element} element @param {boolean} laidOut @returns {[Node[], boolean]} Its children, and whether they are. */
    function open(element, laidOut) {
      const tag = localName(element).toWellFormed();
      const css = getComputedStyle(element);
      const style = laidOut ? intern(element, css) : null;
      const isTyped = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
      const secret = (isTyped || element instanceof HTMLSelectElement) && isSecret(element);
      const value = isTyped && !secret && !WITHOUT_TEXT.has(element.type) ? element.value : null;
      const canFrame =
        element instanceof HTMLIFrameElement || element instanceof HTMLObjectElement || tag === "frame";
      const frame = canFrame ? /** @type {HTMLIFrameElement} */ (element).contentWindow : null;
      const isFrame = Boolean(frame) || SEALED_FRAMES.has(tag);
      const shadow = openRootsOnly ? openShadowOf(element) : shadowOf(element);

      /** @type {[string, string][]} */ const attrs = [];
      for (const name of getAttributeNames.call(element)) {
        if (secret && name !== "type" && name !== "name") continue;
        const text = (name === "value" ? value : null) ?? getAttribute.call(element, name) ?? "";
        if (text.length > Math.max(markupLeft, 40) || name === "srcdoc") continue;
        markupLeft -= name.length + text.length;
        attrs.push([name.toWellFormed(), text.toWellFormed()]);
      }
      /** @type {Record<string, unknown>} */ const facts = { tag, attrs };
      /** @type {Quad | null} */ let box = null;
      if (style) {
        facts.style = style.index;
        if (style.positioned && isDecorated(element)) facts.decorated = true;
        if (style.boxed || facts.decorated || isTyped || isFrame || PICTURES.has(tag)) {
          facts.rect = box = edges(getBoundingClientRect.call(element));
          if (style.clips) facts.reach = reach(element, box, css);
        }
      }
      if (shadow) facts.shadow = true;
      const canEdit = element instanceof HTMLElement && element.isContentEditable === true;
      if (isTyped ? !BUTTONS.has(element.type) : canEdit) facts.editable = true;
      if (isFrame) {
        frame?.postMessage({ waybillFrame: { nonce, slot: slots } }, "*");
        facts.frame = slots++;
      }
      nodes.push({ o: facts });

      if (value) addText(value, box);
      if (tag === "style") {
        const sheet = element.textContent ?? "";
        if (sheet.length <= markupLeft) nodes.push({ t: [sheet.toWellFormed(), null] });
        markupLeft -= Math.min(sheet.length, markupLeft);
        return [[], false];
      }
      return [secret || NOT_WALKED.has(tag) ? [] : childrenOf(shadow ?? element), style !== null];
    }

    const root = document.documentElement;
    /** @type {{ children: Node[], next: number, laidOut: boolean }[]} */
    const stack = root ? [{ children: [root], next: 0, laidOut: true }] : [];
    while (stack.length > 0 && nodes.length < MAX_NODES && textLeft > 0) {
      const level = stack[stack.length - 1];
      const node = level.children[level.next++];
      if (!node) {
        stack.pop();
        if (stack.length > 0) nodes.push("c");
      } else if (node instanceof Text) {
        addText(node.data, level.laidOut ? boxOf(node) : null);
      } else if (node instanceof Element) {
        const [children, laidOut] = open(node, level.laidOut);
        stack.push({ children, next: 0, laidOut });
      }
    }

    /** @type {Quad} */ const viewport = [0, 0, innerWidth, innerHeight];
    const scroller = document.scrollingElement ?? root;
    return JSON.stringify({
      origin: location.protocol.startsWith("http") ? location.origin : self.origin,
      truncated: stack.length > 0,
      dark: Boolean(root) && isDark(root),
      viewport,
      reach: scroller ? reach(scroller, viewport, getComputedStyle(document.body ?? root)) : viewport,
      styles,
      nodes,
    });
  }

  /** @param {Question} question @returns {Promise<object>} */
  async function answer(question) {
    if (question.op === "activity") return activity();
    if (question.op === "selection") return { text: selection() };
    const slot = question.parentNonce === null ? null : await slotUnder(question.parentNonce);
    return { slot, facts: walk(question) };
  }

  watch(document);
  if (window.parent !== window) addEventListener("message", receiveSlot, true);
  chrome.runtime.onMessage.addListener((question, _sender, respond) => {
    answer(question).then(
      (value) => respond({ Ok: value }),
      (error) => respond({ Err: String(error) }),
    );
    return true;
  });
})();
