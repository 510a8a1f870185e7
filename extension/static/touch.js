// Part of the probe: it touches elements as the worker says, and witnesses what the worker's mouse
// and keyboard do. extension/src/worker/act/ sends these messages.

/** @typedef {ReplyTo<"Testify">} Testimony */
/** @typedef {ReplyTo<"ReadBack">} Holding */

(() => {
  if (probe.posted) return;
  const { answers, nextFrame, focusedElement } = probe;
  const { numberOf, elementOf, lineage, isField } = probe.controls;
  const { elementAt, leadsTo } = probe.aiming;
  /** @type {WeakMap<Element, string>} */
  const posted = (probe.posted = new WeakMap());

  /** If the worker dies, the page is the person's again after this many seconds. */
  const LONGEST_WATCH = 20;
  const MAX_OUTPUT = 100_000;

  /** @param {number} node @returns {any} */
  function need(node) {
    const element = elementOf(node);
    if (!element) throw new Error("the element is gone");
    return element;
  }

  /** @param {Element} field */
  function announce(field) {
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  }

  // --- Witnessing ---

  /** @type {{ report: Testimony, ended: AbortController, leavings: Event[], read: () => Holding | null } | null} */
  let watch = null;

  answers.Arm = ({ node, mayPost, entering }) => {
    watch?.ended.abort();
    const target = node === null ? null : need(node);
    /** @type {Testimony} */
    const report = { changed: false };
    let missed = false;
    // The page may replace the field in answer to the change, which leaves its value as it was.
    const read = () => entering && holding(target, entering.value);
    const { ended, leavings } = (watch = { report, ended: new AbortController(), leavings: /** @type {Event[]} */ ([]), read });
    /** @type {(on: EventTarget, types: string, listener: (event: any) => void) => void} */
    const listen = (on, types, listener) =>
      types.split(" ").forEach((type) => on.addEventListener(type, listener, { capture: true, signal: ended.signal }));
    const swallow = (/** @type {Event} */ event) => (event.preventDefault(), event.stopImmediatePropagation());

    listen(window, "pointerdown mousedown pointerup mouseup click keydown beforeinput keyup", (event) => {
      if (!event.isTrusted || report.landed) return;
      const focused = focusedElement();
      const isOnTarget = () =>
        event instanceof MouseEvent
          ? leadsTo(target, elementAt([event.clientX, event.clientY]))
          : focused !== null && lineage(focused).includes(target);
      missed ||= target !== null && !isOnTarget();
      report.landed = !missed;
      if (missed) swallow(event);
    });

    const [checked, index] = [target?.checked, target?.selectedIndex];
    /** @param {Event} event @param {string} url */
    function holdBack(event, url) {
      event.preventDefault();
      report.stopped = true;
      posted.set(target ?? focusedElement() ?? document.body, url);
      // Doing it again must be a change again.
      if (target instanceof HTMLInputElement) target.checked = checked;
      if (target instanceof HTMLSelectElement) target.selectedIndex = index;
    }
    listen(navigation, "navigate", (/** @type {NavigateEvent} */ event) => {
      if (event.downloadRequest !== null) {
        event.preventDefault();
        report.download = true;
      } else if (event.formData && !mayPost) {
        holdBack(event, event.destination.url);
      } else if (!event.destination.sameDocument) {
        leavings.push(event);
      }
    });
    for (const root of new Set([window, target?.getRootNode() ?? window])) {
      listen(root, "submit", (event) => {
        const part = (/** @type {string} */ name) =>
          event.submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(event.target, name) ?? "";
        if (mayPost || part("method").toLowerCase() !== "post") return;
        event.stopImmediatePropagation();
        holdBack(event, URL.canParse(part("action"), document.baseURI) ? new URL(part("action"), document.baseURI).href : "");
      });
      listen(root, "click", (event) => {
        const [clicked] = event.composedPath();
        if (!(clicked instanceof HTMLInputElement) || clicked.type !== "file") return;
        event.preventDefault();
        chosen = clicked;
        report.chooser = numberOf(clicked);
      });
      listen(root, "input change toggle scroll", () => (report.changed = true));
    }

    const observer = new MutationObserver(() => (report.changed = true));
    for (const root of [document, ...(target ? lineage(target).map((outer) => outer.getRootNode()) : [])]) {
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    }
    // Ticks, since an open dialog stops them and not the clock.
    let seconds = 0;
    const timer = setInterval(() => ++seconds > LONGEST_WATCH && ended.abort(), 1000);
    ended.signal.addEventListener("abort", () => (clearInterval(timer), observer.disconnect()));
    return node === null || !entering || focus(node, entering.select);
  };

  /** A page may take its file input out again as soon as it has clicked it. @type {HTMLInputElement | null} */
  let chosen = null;

  answers.Testify = async () => {
    await nextFrame();
    const leaving = watch?.leavings.splice(0).some((event) => !event.defaultPrevented) ?? false;
    return { ...watch?.report, leaving, changed: watch?.report.changed ?? true, holds: watch?.read() };
  };

  // --- Touching ---

  /** @param {number} node @param {boolean} select @returns {boolean} Whether it has the focus. */
  function focus(node, select) {
    const element = need(node);
    element.focus();
    if (select && (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) element.select();
    else if (select) getSelection()?.selectAllChildren(element);
    const focused = focusedElement();
    return document.hasFocus() && focused !== null && lineage(focused).includes(element);
  }

  answers.Focus = ({ node }) => focus(node, false);

  answers.Enter = ({ node, value }) => {
    const field = need(node);
    if (typeof value === "string") {
      // A value that the browser cannot read would empty the field.
      const trial = Object.assign(document.createElement("input"), { type: field.type, value });
      if (trial.value === "" && value !== "") return;
      field.value = value;
    } else {
      [...field.options].forEach((option, index) => (option.selected = value.includes(index)));
    }
    announce(field);
  };

  answers.Attach = ({ node, name, mediaType, base64 }) => {
    const field = chosen && numberOf(chosen) === node ? chosen : need(node);
    const transfer = new DataTransfer();
    for (const file of field.multiple ? field.files : []) if (file.name !== name) transfer.items.add(file);
    const bytes = atob(base64);
    const content = new Uint8Array(bytes.length).map((_, index) => bytes.charCodeAt(index));
    transfer.items.add(new File([content], name, { type: mediaType }));
    field.files = transfer.files;
    const isHeld = field.files.length > 0;
    announce(field);
    return isHeld;
  };

  /** @param {Element} element @param {string} wanted @returns {Holding} */
  function holding(element, wanted) {
    const text = isField(element) ? element.value : /** @type {HTMLElement} */ (element).innerText;
    return { text: isField(element) && probe.fields.isSecret(element) ? null : text.toWellFormed(), same: text === wanted };
  }

  answers.ReadBack = ({ node, wanted }) => holding(need(node), wanted);

  answers.Scroll = async ({ node, direction }) => {
    const target = node === null ? null : need(node);
    const across = direction === "left" || direction === "right";
    const page = document.scrollingElement ?? document.documentElement;
    const overflows = (/** @type {Element} */ box) =>
      across ? box.scrollWidth > box.clientWidth + 1 : box.scrollHeight > box.clientHeight + 1;
    const scrolls = (/** @type {Element} */ box) =>
      overflows(box) && /auto|scroll/.test(getComputedStyle(box)[across ? "overflowX" : "overflowY"]);
    // An application often scrolls a pane, and not the page.
    const start = target ?? (overflows(page) ? null : elementAt([innerWidth / 2, innerHeight / 2]));
    const isPane = (/** @type {Element} */ box) => scrolls(box) && (box !== document.body || !overflows(page));
    const box = (start && lineage(start).find(isPane)) ?? page;
    const before = [box.scrollLeft, box.scrollTop];
    const [width, height] = [box.clientWidth * 0.9, box.clientHeight * 0.9];
    const steps = { up: -height, down: height, top: -box.scrollHeight, bottom: box.scrollHeight, left: -width, right: width };
    if (direction === null) target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    else box.scrollBy({ [across ? "left" : "top"]: steps[direction], behavior: "instant" });
    await nextFrame();
    return {
      x: Math.round(box.scrollLeft),
      y: Math.round(box.scrollTop),
      max_x: Math.max(0, box.scrollWidth - box.clientWidth),
      max_y: Math.max(0, box.scrollHeight - box.clientHeight),
      moved: box.scrollLeft !== before[0] || box.scrollTop !== before[1],
    };
  };

  // --- The page's own tools ---

  const ownTools = async () =>
    ((await document.modelContext?.getTools()) ?? []).filter((tool) => (tool.window ?? window) === window);
  const asText = (/** @type {unknown} */ value) =>
    (typeof value === "string" ? value : (JSON.stringify(value) ?? "null")).slice(0, MAX_OUTPUT).toWellFormed();

  answers.ListTools = async () => {
    if (!document.modelContext) return null;
    return (await ownTools()).map(({ name, description, inputSchema, annotations }) => ({
      name: asText(name),
      description: asText(description),
      schema: asText(inputSchema),
      read_only: annotations?.readOnlyHint === true,
    }));
  };

  let calling = new AbortController();
  answers.AbortTool = () => calling.abort();

  answers.CallTool = async ({ name, input }) => {
    const { signal } = (calling = new AbortController());
    const tool = (await ownTools()).find((tool) => tool.name === name);
    if (!tool || !document.modelContext) throw new Error("the tool is gone");
    return document.modelContext.executeTool(tool, JSON.parse(input), { signal }).then(
      (output) => ({ Ok: asText(output) }),
      (error) => ({ Err: asText(String(error)) }),
    );
  };

  answers.Release = () => {
    watch?.ended.abort();
    watch = null;
  };
})();
