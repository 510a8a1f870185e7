// Part of the probe: the facts from which the worker tells a page's controls, their roles and names.
// shared/src/page/controls/ reads what it writes.

(() => {
  if (probe.controls) return;
  const { edges, shadowOf } = probe;
  const { labelsOf } = probe.fields;
  const { faceOf, headingsOf } = probe.widgets;

  const MAX_OPTIONS = 5000;
  const MAX_VALUE = 100_000;
  const NATIVE = new Set(["a", "button", "input", "label", "select", "summary", "textarea"]);
  const MARKS = new Set(["role", "tabindex", "onclick", "contenteditable", "draggable"]);
  const HANDS = new Set(["pointer", "grab", "move"]);
  const NAMED_BY_CONTENT = /button|link|tab\b|item|option|checkbox|radio|switch/;
  const attributes = new Set([
    ...MARKS,
    ..."id type alt title placeholder href open inert list multiple size readonly required scrolling".split(" "),
    ..."label labelledby hidden checked selected expanded pressed disabled readonly required invalid placeholder valuenow valuetext multiline modal haspopup"
      .split(" ")
      .map((name) => `aria-${name}`),
  ]);
  // What a walk notes of an element's ancestors.
  const [UNDER_HAND, IN_CONTROL, IN_EXCERPT, IN_MARKED, IN_GRID] = [1, 2, 4, 8, 16];

  // A form's controls shadow its properties by name.
  const { getAttribute, getBoundingClientRect, querySelectorAll } = Element.prototype;
  const childNodesOf = probe.getter(Node.prototype, "childNodes");
  const parentOf = probe.getter(Node.prototype, "parentNode");

  // --- Numbers ---

  /** @type {WeakMap<Element, number>} */ const numbers = new WeakMap();
  /** @type {Map<number, WeakRef<Element>>} */ const elements = new Map();
  /** @type {Set<number>} */ const fields = new Set();
  let last = 0;

  /** @type {Controls["numberOf"]} */
  function numberOf(element) {
    let number = numbers.get(element);
    if (number === undefined) {
      numbers.set(element, (number = ++last));
      elements.set(number, new WeakRef(element));
    }
    return number;
  }

  /** @type {Controls["elementOf"]} */
  function elementOf(node) {
    const element = elements.get(node)?.deref();
    return element?.isConnected && element.ownerDocument === document ? element : null;
  }

  /** @type {Controls["need"]} */
  function need(node) {
    const element = elementOf(node);
    if (!element) throw new Error("the element is gone");
    return element;
  }

  /** Numbers would pile up in a page that renders anew all day. */
  let sweptAt = 0;
  function sweep() {
    if (last - sweptAt < 20_000) return;
    sweptAt = last;
    for (const [number, element] of elements) {
      if (!element.deref() && elements.delete(number)) fields.delete(number);
    }
  }

  // --- Facts ---

  /** @type {Controls["isField"]} */
  const isField = (element) =>
    element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement;

  /** @param {Element} element @returns {element is HTMLButtonElement | HTMLInputElement} */
  const isSubmit = (element) =>
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
    (element.type === "submit" || element.type === "image");

  /** @type {Controls["formPart"]} */
  const formPart = (form, name, submitter) => submitter?.getAttribute(`form${name}`) ?? getAttribute.call(form, name);

  /** @type {Controls["resolved"]} */
  const resolved = (address) => (URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI).href : null);

  /** @param {Element} element @returns {Element[]} */
  function labelledBy(element) {
    const root = /** @type {Document} */ (Node.prototype.getRootNode.call(element));
    const ids = getAttribute.call(element, "aria-labelledby")?.split(/\s+/) ?? [];
    return ids.flatMap((id) => root.getElementById(id) ?? []);
  }

  /** @param {Field} field @param {boolean} secret @param {Record<string, unknown>} live */
  function noteField(field, secret, live) {
    if (field instanceof HTMLInputElement && (field.type === "checkbox" || field.type === "radio")) {
      [live.checked, live.mixed] = [field.checked, field.indeterminate];
    } else if (secret) {
      live.secret = field.value !== "";
    } else if (field instanceof HTMLSelectElement) {
      live.options = [...field.options].slice(0, MAX_OPTIONS).map((option) => ({
        label: option.label.toWellFormed(),
        selected: option.selected,
        disabled: option.matches(":disabled") || option.hidden !== false,
      }));
    } else if (field.type !== "hidden") {
      const files = field instanceof HTMLInputElement ? field.files : null;
      const value = files ? [...files].map((file) => file.name).join(", ") : field.value;
      live.value = value.slice(0, MAX_VALUE).toWellFormed();
    }
  }

  /** @param {Element} element @param {string} pseudo @returns {string | undefined} */
  function generated(element, pseudo) {
    const css = getComputedStyle(element, pseudo);
    const { content } = css;
    return content === "none" || content === "normal" || css.display === "none" ? undefined : content.toWellFormed();
  }

  /** @param {Element} element @param {string} tag @returns {boolean} */
  const isHeading = (element, tag) => tag === "th" || (tag === "td" && element.parentElement?.parentElement?.localName === "thead");

  /** What is drawn for it elsewhere, and what it is about. @param {Element} element @param {Record<string, unknown>} live */
  function noteSetting(element, live) {
    const item = probe.itemOf(element);
    if (item) live.item = item;
    if (probe.hovering.dependsOnMouse(element)) live.awaitsMouse = probe.hovering.awaitsMouseAt(element) !== null;
    if (!isField(element)) return;
    const face = faceOf(element);
    if (face) live.face = lineage(element).indexOf(face);
    if (labelsOf(element).length === 0) live.headings = headingsOf(element).map(numberOf);
  }

  /** @type {Lens["note"]} */
  function note(element, css, facts, { within, secret }) {
    const cursor = css?.cursor ?? "";
    const isHand = HANDS.has(cursor);
    const isNative = NATIVE.has(facts.tag);
    const hand = isHand && !(within & UNDER_HAND);
    const isCell = facts.tag === "td" && (within & IN_GRID) !== 0;
    let isMarked = facts.frame !== undefined || isCell || (facts.tag === "body" && facts.editable === true);
    let hasId = false;
    let isLabelled = false;
    within = (within & ~UNDER_HAND) | (isHand ? UNDER_HAND : 0) | (isNative || hand ? IN_CONTROL : 0);
    for (const { 0: name, 1: value } of facts.attrs) {
      isMarked ||= MARKS.has(name);
      hasId ||= name === "id";
      isLabelled ||= name === "aria-labelledby";
      if (name === "role" && value.endsWith("grid")) within |= IN_GRID;
      if (name === "role" && NAMED_BY_CONTENT.test(value)) within |= IN_CONTROL;
      else if (name !== "role" && MARKS.has(name) && !value.startsWith("-") && facts.tag !== "body") within |= IN_MARKED;
    }

    /** @type {Record<string, unknown>} */ const live = {};
    if (isNative || hand || isMarked) {
      if (css) facts.rect ??= edges(getBoundingClientRect.call(element));
      live.node = numberOf(element);
      if (hand) live.hand = true;
      if (hand && cursor !== "pointer") live.grips = true;
      if (isCell) live.cell = true;
      noteSetting(element, live);
      // A body is the active element of a frame that has no focus at all.
      if (element === focused && (facts.tag !== "body" || document.hasFocus())) live.focused = true;
      if (facts.editable) fields.add(numberOf(element));
    } else if (hasId || numbers.has(element) || isHeading(element, facts.tag)) {
      live.node = numberOf(element);
    }
    if (isLabelled) live.labelledBy = labelledBy(element).map(numberOf);
    if (element instanceof HTMLAnchorElement) {
      const href = element.getAttribute("href");
      if (href !== null) live.to = (href.startsWith("#") ? href : element.href).toWellFormed();
    } else if (element instanceof HTMLLabelElement) {
      live.isLabel = element.control !== null;
    } else if (isField(element) || element instanceof HTMLButtonElement) {
      live.labels = labelsOf(element).map(numberOf);
      live.disabled = element.matches(":disabled");
      if (isField(element)) {
        fields.add(numberOf(element));
        noteField(element, secret, live);
      }
      const { form } = element;
      if (form && isSubmit(element)) live.to = `${formPart(form, "method", element)} ${formPart(form, "action", element)}`.toWellFormed();
    }
    if (css && within & IN_CONTROL) {
      const before = generated(element, "::before");
      const after = generated(element, "::after");
      if (before) live.before = before;
      if (after) live.after = after;
    }
    if (live.node || live.labelledBy || live.before || live.after) facts.live = live;
    return within;
  }

  /** Any element with words may be asked for by them. @type {Lens["note"]} */
  function noteAny(element, css, facts, about) {
    const within = note(element, css, facts, about);
    if (!css) return within;
    (facts.live ??= {}).node = numberOf(element);
    if ([...childNodesOf(element)].some((child) => child instanceof Text && /\S/.test(child.data))) facts.live.item ??= probe.itemOf(element);
    return within;
  }

  /** @type {Element | null} */ let focused = null;

  /** @type {Controls["lens"]} */
  function lens(changes) {
    sweep();
    focused = probe.focusedElement();
    return { attributes, leaves: new Set(["head", "select"]), note, ...changes };
  }

  // --- Excerpts ---

  /** @type {Controls["lineage"]} */
  function lineage(element) {
    const line = [];
    for (let /** @type {Element | null} */ next = element; next; ) {
      line.push(next);
      /** @type {Element} */ const child = next;
      const parent = parentOf(child);
      // `assignedSlot` does not look into closed roots.
      const slots = parent instanceof Element ? (shadowOf(parent)?.querySelectorAll("slot") ?? []) : [];
      const slot = [...slots].find((slot) => slot.assignedNodes?.().includes(child));
      next = slot ?? (parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null);
    }
    return line;
  }

  /** @type {Controls["excerpt"]} */
  function excerpt(wanted) {
    const named = wanted.flatMap((element) => [element, ...labelsOf(element), ...(isField(element) ? [faceOf(element) ?? [], headingsOf(element)].flat() : [])]);
    const inner = named.flatMap((element) => [...querySelectorAll.call(element, "[aria-labelledby]")]);
    const whole = new Set([...named, ...[...named, ...inner].flatMap(labelledBy)]);
    for (const element of whole) numberOf(element);
    return probe.walker.walk({ nonce: "" }, keeping(new Set([...whole].flatMap(lineage)), whole, false));
  }

  /** @type {Controls["keeping"]} */
  function keeping(kept, whole, inContext) {
    const entire = inContext ? IN_EXCERPT | IN_CONTROL | IN_MARKED : IN_EXCERPT;
    const isKept = (/** @type {Node} */ child) => kept.has(child) || (inContext && child instanceof Text);
    return lens({
      note: (element, css, facts, about) => note(element, css, facts, about) | (whole.has(element) ? IN_EXCERPT : 0),
      narrow: (children, within) => (within & entire ? children : children.filter(isKept)),
    });
  }

  const knownFields = () => [...fields].flatMap((node) => elementOf(node) ?? []);
  probe.controls = { numberOf, elementOf, need, lineage, labelledBy, isField, isSubmit, formPart, resolved, excerpt, lens, keeping, knownFields };
  probe.walker.lenses.controls = () => lens({});
  probe.walker.lenses.texts = () => lens({ note: noteAny });
})();
