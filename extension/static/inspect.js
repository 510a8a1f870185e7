// Part of the probe: everything about one element at the moment of acting on it.
// shared/src/act/inspection.rs reads what it writes.

/** @typedef {[number, number]} Point */
/** @typedef {{ point: Point | null, cover: Element | null, hit: Element | null }} Aim */

(() => {
  if (probe.aiming) return;
  const { focusedElement, nextFrame, shadowOf } = probe;
  const { labelsOf, isSecret } = probe.fields;
  const { numberOf, elementOf, lineage, isField, isSubmit, excerpt, knownFields } = probe.controls;

  const MAX_NAMED_FIELDS = 100;
  const FIELDS = "input, textarea, select, [contenteditable]";
  const CONTROLS = "a[href], button, input, select, textarea, summary, [onclick], [role=button], [role=link], [role=menuitem]";
  const FRAMES = "iframe, frame, object, embed, fencedframe";
  const UNSENT = new Set(["button", "submit", "reset", "image"]);
  /** Where in a box to try, as parts of its width and height. */
  const SPOTS = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.05, 0.1], [0.95, 0.9]];
  // A form's controls shadow its properties by name.
  const { getAttribute, getClientRects, matches, querySelectorAll, scrollIntoView } = Element.prototype;

  // --- Aiming ---

  /** @type {Aiming["elementAt"]} */
  function elementAt([x, y]) {
    let element = document.elementFromPoint(x, y);
    for (let shadow; element && (shadow = shadowOf(element)); ) {
      const inner = shadow.elementFromPoint(x, y);
      if (!inner || inner.getRootNode() !== shadow) break;
      element = inner;
    }
    return element;
  }

  /** Whether a click on `hit` goes to `target`, and to no other control on its way. @param {Element} target @param {Element | null} hit */
  function leadsTo(target, hit) {
    const own = [target, ...labelsOf(target)];
    const line = hit ? lineage(hit) : [];
    const end = line.findIndex((element) => own.includes(element));
    // A custom element may wrap a real control, which then stands for it.
    const isOther = (/** @type {Element} */ inner) =>
      matches.call(inner, CONTROLS) && inner.getRootNode() !== shadowOf(target);
    return end >= 0 && !line.slice(0, end).some(isOther);
  }

  /** @param {Element} target @returns {Generator<Point>} */
  function* spotsOn(target) {
    const parts = [target, ...labelsOf(target), ...[...querySelectorAll.call(target, "*")].slice(0, 20)];
    for (const box of parts.flatMap((part) => [...getClientRects.call(part)])) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      if (width < 1 || height < 1) continue;
      for (const [x, y] of SPOTS) yield [Math.floor(left + x * width), Math.floor(top + y * height)];
    }
  }

  /** Where a point of a frame's document is in this one. @param {Element} frame @param {Point} inner @returns {Point} */
  function through(frame, [x, y]) {
    const [box, css] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
    const scale = frame instanceof HTMLElement ? box.width / frame.offsetWidth || 1 : 1;
    const inset = [frame.clientLeft + parseFloat(css.paddingLeft), frame.clientTop + parseFloat(css.paddingTop)];
    return [box.left + (inset[0] + x) * scale, box.top + (inset[1] + y) * scale];
  }

  /** @param {Element} target @param {Point | null} inner @returns {Aim} */
  function aim(target, inner) {
    let cover = null;
    for (const point of inner ? [through(target, inner)] : spotsOn(target)) {
      const hit = elementAt(point);
      if (leadsTo(target, hit)) return { point, hit, cover: null };
      cover ??= hit;
    }
    return { point: null, hit: null, cover };
  }

  /** @param {Element} target @param {Point | null} inner @param {MessageOf<"Inspect">["scroll"]} scroll @returns {Promise<Aim>} */
  async function approach(target, inner, scroll) {
    // The browser drops input until a new document has been drawn.
    await probe.painted();
    const aimed = aim(target, inner);
    if (scroll === "never" || (aimed.point && scroll === "if_need_be")) return aimed;
    const shown = [target, ...labelsOf(target)].find((part) => getClientRects.call(part).length > 0);
    scrollIntoView.call(shown ?? target, { block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
    return aim(target, inner);
  }

  // --- Forms ---

  /** A secret's value stays here. Its serial number says when it has changed. @type {WeakMap<Element, [string, number]>} */
  const secrets = new WeakMap();

  /** @param {Field} field @returns {number} */
  function serialOf(field) {
    const [known, serial] = secrets.get(field) ?? ["", 0];
    if (known !== field.value) secrets.set(field, [field.value, serial + 1]);
    return field.value === "" ? 0 : serial + Number(known !== field.value);
  }

  /** @param {Element} element @returns {HTMLFormElement | null} */
  const formOf = (element) =>
    (isField(element) || element instanceof HTMLButtonElement ? element.form : null) ??
    lineage(element).find((outer) => outer instanceof HTMLFormElement) ??
    null;

  /** The fields of a form, or else those that belong to none. @param {HTMLFormElement | null} form @returns {Element[]} */
  function fieldsOf(form) {
    const all = [...new Set([...document.querySelectorAll(FIELDS), ...knownFields()])];
    const isSent = (/** @type {Element} */ field) =>
      isField(field)
        ? !UNSENT.has(field.type) && !field.matches(":is([type=checkbox i], [type=radio i]):not(:checked)")
        : field instanceof HTMLElement && field.isContentEditable;
    const owner = (/** @type {Element} */ field) =>
      isField(field) && field.getRootNode() === document ? field.form : formOf(field);
    return all.filter((field) => isSent(field) && owner(field) === form);
  }

  /** @param {Element} field */
  function describe(field) {
    const attribute = (/** @type {string} */ name) => (field.getAttribute(name) ?? "").toWellFormed();
    const facts = { node: numberOf(field), name: attribute("name"), shown: field.checkVisibility() };
    const hints = ["id", "autocomplete", "placeholder"].map(attribute).join(" ");
    if (!isField(field)) {
      return { ...facts, hints, kind: "textarea", value: /** @type {HTMLElement} */ (field).innerText.toWellFormed() };
    }
    const isToggle = field.type === "checkbox" || field.type === "radio";
    if (!isToggle && isSecret(field)) return { ...facts, hints, kind: field.type, secret: serialOf(field) };
    const files = field instanceof HTMLInputElement ? field.files : null;
    const parts = files
      ? [...files].map((file) => `${file.name} (${file.size} bytes)`)
      : field instanceof HTMLSelectElement
        ? [...field.selectedOptions].map(({ label, value }) => (label === value ? label : `${label} (${value})`))
        : [field.value];
    return { ...facts, hints, kind: field.type, value: parts.join(", ").toWellFormed() };
  }

  /** @param {HTMLFormElement} form @param {Element | undefined} submitter */
  function destination(form, submitter) {
    const part = (/** @type {string} */ name) => submitter?.getAttribute(`form${name}`) ?? getAttribute.call(form, name);
    const [method, action] = [part("method"), part("action")];
    return {
      method: method?.toLowerCase().toWellFormed() ?? null,
      action: action ? (URL.canParse(action, document.baseURI) ? new URL(action, document.baseURI).href : "") : null,
      submitter: submitter ? numberOf(submitter) : null,
    };
  }

  /** @param {string} name @returns {boolean} */
  const hasPlace = (name) => name !== "" && (document.getElementById(name) ?? document.getElementsByName(name).item(0)) !== null;

  probe.answers.Inspect = async ({ node, scroll, inner }) => {
    const target = node === null ? (focusedElement() ?? document.documentElement) : elementOf(node);
    if (!target || (node === null && matches.call(target, FRAMES))) return null;
    const { point, cover, hit } = node === null ? { point: null, cover: null, hit: null } : await approach(target, inner, scroll);
    if (!target.isConnected) return null;

    const line = lineage(target);
    const isPage = target === document.body || target === document.documentElement;
    const button = line.find(isSubmit);
    const form = formOf(button ?? target);
    const root = /** @type {Document} */ (form ? Node.prototype.getRootNode.call(form) : document);
    const buttons = form && !button ? [...root.querySelectorAll("button, input")] : [];
    const submitter = button ?? buttons.find((other) => isSubmit(other) && other.form === form);
    const link = line.find((outer) => matches.call(outer, "a[href]"))?.getAttribute("href") ?? null;
    const fields = inner ? [] : fieldsOf(form);
    const row = line.slice(1, 8).find((outer) => matches.call(outer, "tr, li, [role=row], [role=listitem]"));
    const overlay = cover && (lineage(cover).find((outer) => getComputedStyle(outer).position === "fixed") ?? cover);
    // What holds the target is not in its way, however large.
    const obstacle = overlay && line.includes(overlay) ? (cover && !line.includes(cover) ? cover : null) : overlay;
    const parts = [isPage ? null : target, submitter, row, obstacle, ...fields.slice(0, MAX_NAMED_FIELDS)];
    const verbs = ["data-method", "data-turbo-method"].map((name) => getAttribute.call(target, name));
    const sent = ["post", "put", "patch", "delete"].find((verb) => getAttribute.call(target, `hx-${verb}`) !== null);
    return JSON.stringify({
      excerpt: excerpt(parts.flatMap((part) => part ?? [])),
      node: isPage ? null : numberOf(target),
      url: location.href,
      point,
      cover: obstacle ? numberOf(obstacle) : null,
      // In quirks mode, a bare `:hover` matches only links.
      hovered: hit !== null && matches.call(hit, ":is(:hover)"),
      hasFocus: document.hasFocus(),
      link: link === null ? null : URL.canParse(link, document.baseURI) ? new URL(link, document.baseURI).href : null,
      leadsNowhere: link !== null && /^#(?!!?\/)/.test(link) && !hasPlace(link.slice(1)),
      verb: (verbs.find(Boolean) ?? sent)?.toLowerCase().toWellFormed() ?? null,
      form: form && destination(form, submitter),
      submits: Boolean(button && form),
      posted: probe.posted?.get(target) ?? null,
      fields: fields.map(describe),
      frames: [...querySelectorAll.call(form ?? document.documentElement, "iframe[src]")]
        .filter((frame) => frame.clientHeight > 10 && frame.checkVisibility({ visibilityProperty: true }))
        .map((frame) => /** @type {HTMLIFrameElement} */ (frame).src.toWellFormed()),
    });
  };

  probe.aiming = { elementAt, leadsTo };
})();
