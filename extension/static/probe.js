// The probe reports raw facts about one document to the worker, which decides what they mean.
// It is JavaScript because WASM cannot start in a page with a strict content security policy.
// shared/src/page/facts.rs reads what it writes.

/** @typedef {[number, number, number, number]} Quad A box's four edges, or a colour's channels. */
/** @typedef {{ index: number, boxed: boolean, clips: boolean, cutsLines: boolean, position: string }} StyleEntry */
/** @typedef {{ children: Node[], next: number, laidOut: boolean, floor: number, within: number }} Level An open element. */

(() => {
  const INSTALLED = Symbol.for("waybill.probe");
  if (INSTALLED in globalThis) return;

  const MAX_NODES = 600_000;
  const MAX_CHARACTERS = 10_000_000;
  const MAX_SELECTION = 8000;
  const PICTURES = new Set(["img", "video", "canvas", "svg"]);
  /** These hold documents that the parent has no handle on, so they are never read. */
  const SEALED_FRAMES = new Set(["embed", "fencedframe"]);
  const NOT_WALKED = new Set(["script", "noscript", "template", "iframe", "input", "textarea"]);
  /** SVG lays out what is in these, but paints none of it in place. */
  const DEFINITIONS = new Set(["defs", "symbol", "clipPath", "mask", "pattern", "marker"]);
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

  const ownLoad = () =>
    /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0]);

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

  /** @returns {Promise<object>} Whatever says that the document may still change. */
  async function activity() {
    watch(document);
    // On a busy machine the page's timers run late, which is not quiet. This lets them go first.
    if (sawScript && !document.hidden) await new Promise((resolve) => setTimeout(resolve));
    const remaining = document.getAnimations().map((animation) => {
      const { endTime, localTime } = animation.effect?.getComputedTiming() ?? {};
      return animation.playState === "running" ? Number(endTime) - Number(localTime) : 0;
    });
    const navigation = ownLoad();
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

  /** @param {string} image @returns {string | null} The colour of a gradient that has only one. */
  function flatColour(image) {
    if (!image.includes("gradient(") || image.includes("url(")) return null;
    const stops = new Set(image.match(/\b(rgba?|color|(ok)?l(ab|ch))\([^)]*\)/g));
    return stops.size === 1 ? [...stops][0] : null;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} css @returns {boolean} */
  function facesAway(element, css) {
    let away = new DOMMatrix(css.transform).m33 < 0;
    for (let outer = element.parentElement; outer; outer = outer.parentElement) {
      const { transform, transformStyle } = getComputedStyle(outer);
      if (transformStyle !== "preserve-3d") break;
      if (new DOMMatrix(transform).m33 < 0) away = !away;
    }
    return away;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} css @returns {number} Whatever property sets it. */
  function opacityOf(element, css) {
    if (css.backfaceVisibility === "hidden" && facesAway(element, css)) return 0;
    const mask = flatColour(css.maskImage);
    return Number(css.opacity) * (mask ? colour(mask)[3] : 1);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} css @returns {[string, string | null]} Its letters' fill and outline. */
  function inkOf(element, css) {
    const { textShadow } = css;
    const shadow = textShadow === "none" ? null : textShadow;
    if (element instanceof SVGElement) {
      const filled = css.fill !== "none" && Number(css.fillOpacity) > 0.05;
      return [filled ? css.fill : "rgba(0, 0, 0, 0)", css.stroke === "none" ? shadow : css.stroke];
    }
    const stroked = css.webkitTextStrokeWidth !== "0px";
    return [css.webkitTextFillColor, stroked ? css.webkitTextStrokeColor : shadow];
  }

  /**
   * A transformed or contained box holds the positioned boxes inside it, as a relative one would.
   * @param {Element} element @param {CSSStyleDeclaration} css @param {boolean} clips @returns {string}
   */
  function positionOf(element, css, clips) {
    const { position } = css;
    if (position === "fixed" && element instanceof HTMLElement && element.offsetParent) return "absolute";
    const holds = position === "static" && clips && (css.transform !== "none" || css.contain !== "none");
    return holds ? "relative" : position;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} css @param {string} display */
  function computed(element, css, display) {
    const { backgroundImage: image, overflow } = css;
    const flat = image !== "none" && css.backgroundSize === "auto" ? flatColour(image) : null;
    const fills = flat !== null && colour(flat)[3] === 1;
    const contained = overflow === "visible" && /paint|strict|content/.test(css.contain);
    const [overflowX, overflowY = overflowX] = contained ? ["clip"] : overflow.split(" ");
    const position = positionOf(element, css, contained || overflow !== "visible");
    const [ink, outline] = inkOf(element, css);
    return {
      display,
      position,
      overflowX,
      overflowY,
      ink,
      outline,
      backgroundImage: image !== "none" && !fills,
      background: fills ? flat : css.backgroundColor,
      backgroundClip: css.backgroundClip,
      zIndex: parseInt(css.zIndex) || 0,
      // A masked field is on view, and its value is never read.
      visibility: isMasked(css) && !/^(input|textarea)$/.test(localName(element)) ? "hidden" : css.visibility,
      contentVisibility: css.contentVisibility,
      opacity: opacityOf(element, css),
      filter: css.filter,
      float: css.float,
      clip: position === "static" ? "auto" : css.clip,
      clipPath: css.clipPath,
      fontSize: parseFloat(css.fontSize) || 0,
      whiteSpaceCollapse: css.whiteSpaceCollapse,
      textTransform: css.textTransform,
      textDecorationLine: css.textDecorationLine,
      verticalAlign: css.verticalAlign,
    };
  }

  /** Whether its letters are shown as dots. @param {CSSStyleDeclaration} css @returns {boolean} */
  const isMasked = (css) => /disc|circle|square/.test(css.getPropertyValue("-webkit-text-security"));

  /** Icons and underlines are too small to be behind its text. @param {Element} element @returns {boolean} */
  const isDecorated = (element) =>
    ["::before", "::after"].some((pseudo) => {
      const css = getComputedStyle(element, pseudo);
      if (css.content === "none") return false;
      const paints = css.backgroundImage !== "none" || colour(css.backgroundColor)[3] > 0;
      return paints && parseFloat(css.height) >= 8 && parseFloat(css.width) >= element.clientWidth / 4;
    });

  /** Whether its background fills its bounding box, unblended. @param {CSSStyleDeclaration} css @returns {boolean} */
  const isSolid = (css) =>
    [css.transform, css.rotate, css.maskImage, css.clipPath, css.filter].every((value) => value === "none") &&
    css.borderRadius === "0px" &&
    css.backgroundClip === "border-box" &&
    css.mixBlendMode === "normal";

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

  /** A field's own `labels` searches the whole tree. @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>} */
  const labelled = new Map();
  /** A password stays one while the page shows it in the clear. @type {WeakSet<Element>} */
  const passwords = new WeakSet();

  /** @param {Element} field @returns {HTMLLabelElement[]} */
  function labelsOf(field) {
    const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(field));
    if (labelled.size === 0) queueMicrotask(() => labelled.clear());
    if (!labelled.has(root)) labelled.set(root, Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
    return labelled.get(root)?.get(field) ?? [];
  }

  /**
   * The value of a password or card field never leaves the probe.
   * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field @returns {boolean}
   */
  function isSecret(field) {
    if (BUTTONS.has(field.type)) return false;
    if (field.type === "password") passwords.add(field);
    if (passwords.has(field)) return true;
    const attributes = ["type", "autocomplete", "name", "id", "aria-label", "placeholder"];
    const names = attributes.map((name) => field.getAttribute(name));
    const labels = [...labelsOf(field), ...(field.ariaLabelledByElements ?? [])];
    const words = [...names, ...labels.map((label) => label.textContent)].join(" ");
    return SECRET_NAME.test(words) || isCardNumber(field.value) || isMasked(getComputedStyle(field));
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

  /** The host's own children that no slot shows. @param {ShadowRoot} shadow @returns {Node[]} */
  function unslotted(shadow) {
    const own = childrenOf(shadow.host).filter(
      (node) => !(node instanceof HTMLStyleElement) && (node instanceof Element || node.nodeValue?.trim()),
    );
    if (own.length === 0) return own;
    const slotted = new Set([...shadow.querySelectorAll("slot")].flatMap((slot) => slot.assignedNodes?.() ?? []));
    return own.filter((node) => !slotted.has(node));
  }

  /**
   * @param {{ nonce: string, openRootsOnly?: boolean }} question
   * @param {Lens} [lens] For a walk that is about controls, not markup.
   * @returns {string} The facts, as JSON.
   */
  function walk({ nonce, openRootsOnly }, lens) {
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
        const cutsLines = style.overflowY === "hidden" || style.overflowY === "clip";
        entry = { index: styles.length, boxed, clips, cutsLines, position: style.position };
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

    /**
     * Lines that run on below the edge of a box that cuts them off are reported apart.
     * @param {Text} node @param {Level} level
     */
    function addLines(node, { laidOut, floor }) {
      const box = laidOut ? boxOf(node) : null;
      if (!box || box[1] >= floor || box[3] <= floor) return addText(node.data, box);
      /** @type {(start: number, end: number) => Quad} */
      const part = (start, end) => {
        range.setStart(node, start);
        range.setEnd(node, end);
        return edges(range.getBoundingClientRect());
      };
      const end = node.data.trimEnd().length;
      const starts = [...node.data.matchAll(/\S{1,40}/gu)].map((word) => word.index);
      let [low, high] = [1, starts.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if (part(starts[middle], end)[1] >= floor) high = middle;
        else low = middle + 1;
      }
      if (low >= starts.length) return addText(node.data, box);
      addText(node.data.slice(0, starts[low]), part(0, starts[low]));
      addText(node.data.slice(starts[low]), part(starts[low], end));
    }

    /** @param {Element} element @param {Level} outer @returns {Level} */
    function open(element, { laidOut, floor, within }) {
      const tag = localName(element).toWellFormed();
      const css = getComputedStyle(element);
      const style = laidOut && !DEFINITIONS.has(tag) ? intern(element, css) : null;
      const isTyped = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
      const secret = (isTyped || element instanceof HTMLSelectElement) && isSecret(element);
      const value = isTyped && style && !secret && !WITHOUT_TEXT.has(element.type) ? element.value : null;
      const canFrame =
        element instanceof HTMLIFrameElement || element instanceof HTMLObjectElement || tag === "frame";
      const frame = canFrame ? /** @type {HTMLIFrameElement} */ (element).contentWindow : null;
      const isFrame = Boolean(frame) || SEALED_FRAMES.has(tag);
      const shadow = openRootsOnly ? openShadowOf(element) : shadowOf(element);

      /** @type {[string, string][]} */ const attrs = [];
      for (const name of getAttributeNames.call(element)) {
        if (lens ? !lens.attributes.has(name) : secret && name !== "type" && name !== "name") continue;
        const text = (name === "value" ? value : null) ?? getAttribute.call(element, name) ?? "";
        if (text.length > Math.max(markupLeft, 40) || name === "srcdoc") continue;
        markupLeft -= name.length + text.length;
        attrs.push([name.toWellFormed(), text.toWellFormed()]);
      }
      /** @type {Record<string, unknown>} */ const facts = { tag, attrs };
      /** @type {Quad | null} */ let box = null;
      if (style) {
        facts.style = style.index;
        if (style.position !== "static" && isDecorated(element)) facts.decorated = true;
        if (style.boxed || facts.decorated || isTyped || secret || isFrame || PICTURES.has(tag)) {
          facts.rect = box = edges(getBoundingClientRect.call(element));
          if (style.clips) facts.reach = reach(element, box, css);
          if (style.position === "absolute" && !shadow && !firstChild(element) && isSolid(css)) facts.patch = true;
          // A line of which only the very top shows is cut off too.
          if (style.cutsLines && tag !== "html" && tag !== "body") floor = Math.min(floor, box[3] - 3);
        }
      }
      if (secret && element.value !== "" && !WITHOUT_TEXT.has(element.type) && element.type !== "password") facts.secret = true;
      if (shadow) facts.shadow = true;
      const canEdit = element instanceof HTMLElement && element.isContentEditable === true;
      if (isTyped ? !BUTTONS.has(element.type) : canEdit) facts.editable = true;
      if (isFrame) {
        frame?.postMessage({ waybillFrame: { nonce, slot: slots } }, "*");
        facts.frame = slots++;
      }
      if (lens) within = lens.note(element, style && css, facts, { within, secret });
      nodes.push({ o: facts });

      if (value && !lens) addText(value, box);
      if (tag === "style" && !lens) {
        const sheet = element.textContent ?? "";
        if (sheet.length <= markupLeft) nodes.push({ t: [sheet.toWellFormed(), null] });
        markupLeft -= Math.min(sheet.length, markupLeft);
      }
      const isLeaf = secret || tag === "style" || NOT_WALKED.has(tag) || lens?.leaves.has(tag);
      const children = isLeaf ? [] : shadow ? childrenOf(shadow).concat(unslotted(shadow)) : childrenOf(element);
      return { children: lens?.narrow?.(children, within) ?? children, next: 0, laidOut: style !== null, floor, within };
    }

    const root = document.documentElement;
    /** @type {Level[]} */
    const stack = root ? [{ children: [root], next: 0, laidOut: true, floor: Infinity, within: 0 }] : [];
    while (stack.length > 0 && nodes.length < MAX_NODES && textLeft > 0) {
      const level = stack[stack.length - 1];
      const node = level.children[level.next++];
      if (!node) {
        stack.pop();
        if (stack.length > 0) nodes.push("c");
      } else if (node instanceof Text) {
        addLines(node, level);
      } else if (node instanceof Element) {
        stack.push(open(node, level));
      }
    }

    /** @type {Quad} */ const viewport = [0, 0, innerWidth, innerHeight];
    const scroller = document.scrollingElement ?? root;
    const load = ownLoad();
    return JSON.stringify({
      failed: load !== undefined && load.responseStatus >= 400 && load.decodedBodySize === 0,
      origin: location.protocol.startsWith("http") ? location.origin : self.origin,
      truncated: stack.length > 0,
      dark: Boolean(root) && isDark(root),
      viewport,
      reach: scroller ? reach(scroller, viewport, getComputedStyle(document.body ?? root)) : viewport,
      styles,
      nodes,
    });
  }

  /** @type {Probe["read"]} */
  async function read(question, lens) {
    const slot = question.parentNonce === null ? null : await slotUnder(question.parentNonce);
    return { slot, facts: walk(question, lens) };
  }

  /** The scripts that are injected after this one add their own. @type {Probe["answers"]} */
  const answers = { activity, read, selection: () => ({ text: selection() }) };
  /** @type {Probe} */
  const probe = { answers, read, walk, edges, shadowOf, labelsOf, isSecret };
  Object.defineProperty(globalThis, INSTALLED, { value: probe });

  watch(document);
  if (window.parent !== window) addEventListener("message", receiveSlot, true);
  chrome.runtime.onMessage.addListener((question, _sender, respond) => {
    if (question.op === "offer") return false; // That is for the bridge.
    (async () => answers[question.op](question))().then(
      (value) => respond({ Ok: value ?? null }),
      (error) => respond({ Err: String(error) }),
    );
    return true;
  });
})();
