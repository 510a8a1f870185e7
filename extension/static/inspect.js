// Part of the probe: everything about one element at the moment of acting on it.
// shared/src/act/inspection.rs reads what it writes.

(() => {
  if (probe.answers.Inspect) return;
  const { focusedElement, edges } = probe;
  const { approach, proxyOf, holderOf } = probe.aiming;
  const { isSealed, isPassword } = probe.fields;
  const { numberOf, elementOf, lineage, isField, isSubmit, formPart, resolved, excerpt, knownFields } = probe.controls;

  const MAX_NAMED_FIELDS = 100;
  /** In characters. */
  const MAX_AROUND = 600;
  const FIELDS = "input, textarea, select, [contenteditable]";
  const FRAMES = "iframe, frame, object, embed, fencedframe";
  // A form's controls shadow its properties by name.
  const { getAttribute, getBoundingClientRect, matches, querySelectorAll } = Element.prototype;

  /** @param {Element} element @returns {HTMLFormElement | null} */
  const formOf = (element) =>
    (isField(element) || element instanceof HTMLButtonElement ? element.form : null) ??
    lineage(element).find((outer) => outer instanceof HTMLFormElement) ??
    null;

  /** The fields of a form, or else those that belong to none. @param {HTMLFormElement | null} form @param {Element} target @returns {Element[]} */
  function fieldsOf(form, target) {
    const all = [...new Set([...document.querySelectorAll(FIELDS), ...knownFields()])];
    probe.values.note(all);
    const owner = (/** @type {Element} */ field) =>
      isField(field) && field.getRootNode() === document ? field.form : formOf(field);
    return all.filter((field) => ((field === target && field.matches("[type=checkbox i], [type=radio i]")) || probe.values.isTold(field)) && owner(field) === form);
  }

  /** @param {HTMLFormElement} form @param {Element | undefined} submitter */
  function destination(form, submitter) {
    const [method, action] = [formPart(form, "method", submitter), formPart(form, "action", submitter)];
    return {
      method: method?.toLowerCase().toWellFormed() ?? null,
      action: action ? (resolved(action) ?? "") : null,
      submitter: submitter ? numberOf(submitter) : null,
      pressed: submitter?.getAttribute("name") ? ["name", "value"].map((name) => (submitter.getAttribute(name) ?? "").toWellFormed()) : null,
    };
  }

  /** @param {string} name @returns {boolean} */
  const hasPlace = (name) => name !== "" && (document.getElementById(name) ?? document.getElementsByName(name).item(0)) !== null;

  /** @param {Element[]} line @returns {string} The words of the largest holder that is no more than a card. */
  function wordsAround(line) {
    const tooLarge = line.findIndex((outer) => (outer.textContent ?? "").length > 10 * MAX_AROUND);
    const texts = line.slice(0, tooLarge < 0 ? 5 : Math.min(tooLarge, 5)).map((outer) => (outer.textContent ?? "").replace(/\s+/g, " "));
    return (texts.findLast((text) => text.length <= MAX_AROUND) ?? "").toWellFormed();
  }

  probe.answers.Inspect = async ({ node, scroll, inner }) => {
    const target = node === null ? (focusedElement() ?? document.documentElement) : elementOf(node);
    if (!target || (node === null && matches.call(target, FRAMES))) return null;
    const host = probe.hovering.awaitsMouseAt(target);
    const { point, cover, hit } = node === null ? { point: null, cover: null, hit: null } : await approach(host ?? target, inner, scroll, host !== null);
    if (!target.isConnected) return null;

    const line = lineage(target);
    const isPage = target === document.documentElement || (target === document.body && !document.body.isContentEditable);
    const others = isPage ? [] : [proxyOf(target), holderOf(target)].flatMap((other) => other ?? []);
    const worked = [...others, ...line];
    const button = worked.find(isSubmit);
    const form = formOf(button ?? target);
    const root = /** @type {Document} */ (form ? Node.prototype.getRootNode.call(form) : document);
    const buttons = form && !button ? [...root.querySelectorAll("button, input")] : [];
    const submitter = button ?? buttons.find((other) => isSubmit(other) && other.form === form);
    const link = worked.find((outer) => matches.call(outer, "a[href]"))?.getAttribute("href") ?? null;
    const fields = inner ? [] : fieldsOf(form, target);
    const row = line.slice(1, 8).find((outer) => matches.call(outer, "tr, li, [role=row], [role=listitem]"));
    const dialog = line.find((outer) => matches.call(outer, "dialog, [role=dialog], [role=alertdialog]"));
    const overlay = cover && (lineage(cover).find((outer) => getComputedStyle(outer).position === "fixed") ?? cover);
    // What holds the target is not in its way, however large.
    const obstacle = overlay && line.includes(overlay) ? (cover && !line.includes(cover) ? cover : null) : overlay;
    const parts = [isPage ? null : target, ...others, submitter, row, obstacle, ...fields.slice(0, MAX_NAMED_FIELDS)];
    const attribute = (/** @type {string} */ name) => [target, ...others].map((own) => getAttribute.call(own, name)).find((value) => value !== null);
    const verbs = ["data-method", "data-turbo-method"].map(attribute);
    const sent = ["post", "put", "patch", "delete"].find((verb) => attribute(`hx-${verb}`) !== undefined);
    return JSON.stringify({
      excerpt: excerpt(parts.flatMap((part) => part ?? [])),
      node: isPage ? null : numberOf(target),
      url: location.href,
      point,
      rect: edges(getBoundingClientRect.call(target)),
      item: probe.itemOf(target),
      awaitsMouse: host !== null,
      others: others.map(numberOf),
      around: isPage ? "" : wordsAround(line),
      dialog: dialog instanceof HTMLElement ? dialog.innerText.replace(/\s+/g, " ").trim().slice(0, MAX_AROUND).toWellFormed() : "",
      boxes: probe.widgets.boxesFrom(target).map(numberOf),
      isPassword: isField(target) && isPassword(target),
      isSealed: isField(target) && isSealed(target),
      selectsParts: !(target instanceof HTMLInputElement) || target.selectionStart !== null,
      cover: obstacle ? numberOf(obstacle) : null,
      // In quirks mode, a bare `:hover` matches only links.
      hovered: hit !== null && matches.call(hit, ":is(:hover)"),
      hasFocus: document.hasFocus(),
      link: link === null ? null : resolved(link),
      leadsNowhere: link !== null && /^#(?!!?\/)/.test(link) && !hasPlace(link.slice(1)),
      verb: (verbs.find(Boolean) ?? sent)?.toLowerCase().toWellFormed() ?? null,
      form: form && destination(form, submitter),
      submits: Boolean(button && form),
      posted: probe.posted?.get(target) ?? null,
      fields: fields.map(probe.values.describe),
      frames: [...querySelectorAll.call(form ?? document.documentElement, "iframe[src]")]
        .filter((frame) => frame.clientHeight > 10 && frame.checkVisibility({ visibilityProperty: true }))
        .map((frame) => /** @type {HTMLIFrameElement} */ (frame).src.toWellFormed()),
    });
  };
})();
