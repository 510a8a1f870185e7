// Part of the probe: one pass over the rendered document, through its shadow roots.
// shared/src/page/facts.rs reads what it writes.

/** @typedef {{ children: Node[], next: number, laidOut: boolean, floor: number, within: number, host?: Element, after?: () => void }} Level An open element. */

(() => {
  if (probe.walker) return;
  const { edges, getter, localName, shadowOf } = probe;
  const { isDark, isDecorated, isSolid, reach } = probe.styles;
  const { buttons, isSecret } = probe.fields;
  const { generated } = probe;

  const MAX_NODES = 600_000;
  const MAX_CHARACTERS = 10_000_000;
  const PICTURES = new Set(["img", "video", "canvas", "svg"]);
  const FIELDS = new Set(["input", "textarea", "select"]);
  const FRAMES = new Set(["iframe", "frame", "object"]);
  /** These hold documents that the parent has no handle on, so they are never read. */
  const SEALED_FRAMES = new Set(["embed", "fencedframe"]);
  const NOT_WALKED = new Set(["script", "style", "noscript", "template", "iframe", "input", "textarea"]);
  /** SVG lays out what is in these, but paints none of it in place. */
  const DEFINITIONS = new Set(["defs", "symbol", "clipPath", "mask", "pattern", "marker"]);
  /** All that is told of a password or card field. */
  const HARMLESS = new Set(["type", "name", "id", "class", "style", "size"]);
  const WITHOUT_TEXT = new Set(["hidden", "checkbox", "radio", "file", "image", "range", "color"]);

  const firstChild = getter(Node.prototype, "firstChild");
  const nextSibling = getter(Node.prototype, "nextSibling");
  const parentOf = getter(Node.prototype, "parentNode");
  const openShadowOf = getter(Element.prototype, "shadowRoot");
  const { getAttribute, getAttributeNames, getBoundingClientRect } = Element.prototype;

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

  /** @param {Node[]} children @returns {Holds} */
  function textAmong(children) {
    /** @type {Holds} */ let holds = "nothing";
    for (const child of children) {
      if (!(child instanceof Text)) continue;
      if (/\S/.test(child.data)) return "words";
      holds = "spaces";
    }
    return holds;
  }

  /** @type {Walker["walk"]} */
  function walk({ nonce, openRootsOnly, walk: purpose }, lens) {
    /** @type {unknown[]} */ const nodes = [];
    const { styles, intern } = probe.styles.table();
    const range = document.createRange();
    let [textLeft, markupLeft, slots] = [MAX_CHARACTERS, MAX_CHARACTERS, 0];
    const look = purpose === "markup" ? probe.look.start(!openRootsOnly) : null;
    /** Their counters are read only if some content shows one. @type {Styled[]} */ const styled = [];
    let showsCounter = false;
    const selection = lens ? null : getSelection();
    const chosen = selection?.rangeCount && !selection.isCollapsed ? selection.getRangeAt(0) : null;
    /** @type {[number, number] | null} */ let selected = null;

    /** @param {Element} element @param {string} tag @param {string} pseudo */
    function addGenerated(element, tag, pseudo) {
      const made = generated.of(element, tag, pseudo, intern);
      if (!made) return;
      const content = String(made.facts.content);
      showsCounter ||= content.includes("counter");
      textLeft -= content.length;
      styled.push(made);
      nodes.push({ o: made.facts }, "c");
    }

    /** @param {Document | ShadowRoot} root */
    function addAdopted(root) {
      for (const [sheet, media] of look?.adopted(root) ?? []) nodes.push({ o: { tag: "style", attrs: media ? [["media", media]] : [], sheet } }, "c");
    }

    /** @param {Text} node */
    function noteSelection(node) {
      if (selected || !chosen?.intersectsNode(node)) return;
      const before = node === chosen.startContainer ? node.data.slice(0, chosen.startOffset) : "";
      selected = [nodes.length, new TextEncoder().encode(before.replace(/\s+/g, " ")).length];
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
    function open(element, { laidOut, floor, within, host }) {
      const tag = localName(element).toWellFormed();
      const field = FIELDS.has(tag) && element instanceof HTMLElement ? /** @type {Field} */ (element) : null;
      const isTyped = field !== null && tag !== "select";
      const secret = field !== null && isSecret(field);
      const frame = FRAMES.has(tag) ? /** @type {HTMLIFrameElement} */ (element).contentWindow : null;
      const isFrame = Boolean(frame) || SEALED_FRAMES.has(tag);
      const shadow = openRootsOnly ? openShadowOf(element) : shadowOf(element);
      const isLeaf = secret || NOT_WALKED.has(tag) || lens?.leaves.has(tag);
      const children = isLeaf ? [] : shadow ? childrenOf(shadow).concat(unslotted(shadow)) : childrenOf(element);

      const css = laidOut && !DEFINITIONS.has(tag) ? getComputedStyle(element) : null;
      const display = css?.display || "none";
      const style = css && display !== "none" ? intern(element, css, display, tag, field ? "words" : textAmong(children)) : null;
      const value = isTyped && style && !secret && !WITHOUT_TEXT.has(field.type) ? field.value : null;

      /** @type {[string, string][]} */ const attrs = [];
      const [stateName, state] = (lens || secret ? null : generated.stateOf(element, value)) ?? [];
      if (stateName && typeof state === "string") attrs.push([stateName, state.slice(0, markupLeft).toWellFormed()]);
      for (const name of getAttributeNames.call(element)) {
        if (name === stateName) continue;
        if (lens ? !lens.attributes.has(name) : secret && !HARMLESS.has(name)) continue;
        const text = (name === "value" ? value : null) ?? getAttribute.call(element, name) ?? "";
        if (text.length > Math.max(markupLeft, 40) || name === "srcdoc") continue;
        if (secret && !lens && name !== "type" && field.value !== "" && text.includes(field.value)) continue;
        markupLeft -= name.length + text.length;
        attrs.push([name.toWellFormed(), text.toWellFormed()]);
      }
      /** @type {ElementFacts} */ const facts = { tag, attrs };
      /** @type {Quad | null} */ let box = null;
      if (style && css) {
        facts.style = style.index;
        if (!lens) styled.push({ facts, css });
        if (style.position !== "static" && isDecorated(element)) facts.decorated = true;
        if (style.boxed || facts.decorated || isTyped || secret || isFrame || PICTURES.has(tag)) {
          facts.rect = box = edges(getBoundingClientRect.call(element));
          if (style.clips) facts.reach = reach(element, box, css);
          if (style.position === "absolute" && !shadow && !firstChild(element) && isSolid(css)) facts.patch = true;
          // A line of which only the very top shows is cut off too.
          if (style.cutsLines && tag !== "html" && tag !== "body") floor = Math.min(floor, box[3] - 3);
        }
      }
      if (secret && field.value !== "" && !WITHOUT_TEXT.has(field.type) && field.type !== "password") facts.secret = true;
      if (shadow) facts.shadow = true;
      const canEdit = element instanceof HTMLElement && element.isContentEditable === true;
      if (isTyped ? !buttons.has(field.type) : canEdit) facts.editable = true;
      if (isFrame) {
        frame?.postMessage({ waybillFrame: { nonce, slot: slots } }, "*");
        facts.frame = slots++;
      }
      if (lens) within = lens.note(element, style && css, facts, { within, secret });
      look?.note(element, tag, style && css, facts);
      if (look && tag === "use") children.push(...look.borrow(element, attrs));
      if (look && host && parentOf(element) === host) facts.unslotted = true;
      nodes.push({ o: facts });

      if (value && !lens) addText(value, box);
      const generates = style !== null && !lens;
      if (generates && display.includes("list-item")) addGenerated(element, tag, "::marker");
      if (generates) addGenerated(element, tag, "::before");
      const after = () => {
        if (generates) addGenerated(element, tag, "::after");
        if (shadow) addAdopted(shadow);
        if (tag === "body") addAdopted(document);
      };
      return { children: lens?.narrow?.(children, within) ?? children, next: 0, laidOut: style !== null, floor, within, host: shadow?.host, after };
    }

    const root = document.documentElement;
    /** @type {Level[]} */
    const stack = root ? [{ children: [root], next: 0, laidOut: true, floor: Infinity, within: 0 }] : [];
    while (stack.length > 0 && nodes.length < MAX_NODES && textLeft > 0) {
      const level = stack[stack.length - 1];
      const node = level.children[level.next++];
      if (!node) {
        stack.pop()?.after?.();
        if (stack.length > 0) nodes.push("c");
      } else if (node instanceof Text) {
        noteSelection(node);
        addLines(node, level);
      } else if (node instanceof Element) {
        stack.push(open(node, level));
      }
    }

    if (showsCounter) for (const { facts, css } of styled) facts.counters = generated.counters(css);

    /** @type {Quad} */ const viewport = [0, 0, innerWidth, innerHeight];
    const scroller = document.scrollingElement ?? root;
    const load = probe.ownLoad();
    return JSON.stringify({
      failed: load !== undefined && load.responseStatus >= 400 && load.decodedBodySize === 0,
      origin: location.protocol.startsWith("http") ? location.origin : self.origin,
      truncated: stack.length > 0,
      partial: Boolean(lens?.narrow),
      dark: Boolean(root) && isDark(root),
      viewport,
      selected,
      reach: scroller ? reach(scroller, viewport, getComputedStyle(document.body ?? root)) : viewport,
      styles,
      nodes,
      look: look?.finish(),
    });
  }

  if (window.parent !== window) addEventListener("message", receiveSlot, true);
  probe.walker = { walk, lenses: {} };
  probe.answers.Read = async (message) => {
    const lens = probe.walker.lenses[message.walk]?.();
    const slot = message.parentNonce === null ? null : await slotUnder(message.parentNonce);
    if (message.walk === "markup" && !message.openRootsOnly) await probe.look.prepare();
    return { slot, facts: walk(message, lens) };
  };
})();
