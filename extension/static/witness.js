// Part of the probe: it witnesses what the worker's mouse and keyboard do, and holds back what they may not.
// extension/src/worker/watch.rs sends these messages.

/**
 * @typedef {object} Watch
 * @property {ReplyTo<"Testify">} report
 * @property {AbortController} ended
 * @property {Event[]} leavings
 * @property {Set<Element>} restyled Since the last frame.
 * @property {Set<Animation>} old Those that were running before, or have been waited for.
 * @property {Element | null} entered The field that is being given a value.
 * @property {() => ReplyTo<"ReadBack"> | null} read
 */

/** @typedef {(on: EventTarget, types: string, listener: (event: any) => void) => void} Listen */

(() => {
  if (probe.posted) return;
  const { answers, nextFrame, focusedElement } = probe;
  const { numberOf, need, lineage, isField, formPart, resolved } = probe.controls;
  const { elementAt, leadsTo } = probe.aiming;
  /** @type {WeakMap<Element, string>} */
  const posted = (probe.posted = new WeakMap());

  /** If the worker dies, the page is the person's again after this many seconds. */
  const LONGEST_WATCH = 20;
  /** How long a menu or a dialog may take to come in, in milliseconds. */
  const LONGEST_ENTRANCE = 700;
  const MAX_INVALID = 10;
  const MOVES = /opacity|transform|translate|scale|height|width|visibility|clip|left|right|top|bottom|margin|grid/i;
  const CONTROLS = "a, button, input, select, textarea, [role], [tabindex]";

  /** @type {Watch | null} */ let watch = null;
  /** A file that the page has made itself. @type {Promise<Blob | null> | null} */ let made = null;

  /** @param {string} url @returns {Promise<Blob | null>} */
  const contentOf = (url) => fetch(url).then((response) => response.blob()).catch(() => null);

  /** @param {string} name A form's `target`. @returns {boolean} */
  const opensTab = (name) => !/^(_self|_top|_parent|)$/i.test(name) && ![...document.getElementsByName(name)].some((frame) => frame.matches("iframe, frame"));

  /** @param {Event} event */
  const swallow = (event) => (event.preventDefault(), event.stopImmediatePropagation());

  /** @param {Listen} listen @param {Watch["report"]} report @param {Element[]} targets @param {boolean} isTyping */
  function keepInputTo(listen, report, targets, isTyping) {
    let missed = false;
    listen(window, "pointerdown mousedown pointerup mouseup click keydown beforeinput keyup", (event) => {
      if (["Shift", "Control", "Alt", "Meta"].includes(event.key)) return;
      // Once it has landed, what follows is the page's answer. But each letter must land.
      if (!event.isTrusted || (report.landed && !(isTyping && event.type === "keydown"))) return;
      const focused = focusedElement();
      // A page may go on in a new field, with what has been typed so far.
      const [field] = targets;
      if (report.landed && targets.length === 1 && isField(field) && focused && isField(focused) && focused.value && focused.value === field.value) targets[0] = focused;
      const isOn = (/** @type {Element} */ target) =>
        event instanceof MouseEvent ? leadsTo(target, elementAt([event.clientX, event.clientY])) : focused !== null && lineage(focused).includes(target);
      missed ||= targets.length > 0 && !targets.some(isOn);
      report.landed = !missed;
      if (missed) swallow(event);
    });
    // The browser's own menu stays shut. The page goes first, since some look whether the event is taken.
    listen(window, "contextmenu", (/** @type {Event} */ event) => {
      for (const node of event.composedPath()) {
        node.addEventListener("contextmenu", (own) => own === event && (own.cancelBubble || node === window) && own.preventDefault(), { once: true });
      }
    });
  }

  /** @param {Listen} listen @param {Watch} watch @param {Element | null} target @param {MessageOf<"Arm">} terms */
  function holdBackSending(listen, { report, leavings }, target, { posts, keeps }) {
    const { checked, selectedIndex } = /** @type {any} */ (target ?? {});
    const mayPostTo = (/** @type {string} */ name) => posts === "anywhere" || (posts === "in_own_tab" && !opensTab(name));
    /** @param {Event} event @param {string} url */
    function holdBack(event, url) {
      event.preventDefault();
      report.stopped = true;
      posted.set(target ?? focusedElement() ?? document.body, url);
      // Doing it again must be a change again.
      if (target instanceof HTMLInputElement) target.checked = checked;
      if (target instanceof HTMLSelectElement) target.selectedIndex = selectedIndex;
    }
    listen(navigation, "navigate", (/** @type {NavigateEvent} */ event) => {
      const { url, sameDocument } = event.destination;
      const isMade = /^(blob|data):/.test(url);
      if (event.downloadRequest !== null || (keeps && isMade)) {
        event.preventDefault();
        report.download = { url: isMade ? null : url, name: (event.downloadRequest ?? "").toWellFormed() };
        // The page may revoke its address as soon as it has used it.
        if (keeps && isMade) made = contentOf(url);
      } else if (event.formData && posts === "nowhere") {
        holdBack(event, url);
      } else if (!sameDocument) {
        leavings.push(event);
      }
    });
    for (const root of new Set([window, target?.getRootNode() ?? window])) {
      listen(root, "submit", (event) => {
        const part = (/** @type {string} */ name) => formPart(event.target, name, event.submitter) ?? "";
        if (part("method").toLowerCase() !== "post" || mayPostTo(part("target"))) return keeps && sendToOwnTab(event.target);
        event.stopImmediatePropagation();
        holdBack(event, resolved(part("action")) ?? "");
      });
      // A script's own sending cannot be stopped here. The worker has the browser refuse it.
      listen(root, "formdata", (event) => {
        const part = (/** @type {string} */ name) => formPart(event.target, name) ?? "";
        if (posts === "anywhere" || part("method").toLowerCase() !== "post" || !opensTab(part("target"))) return;
        holdBack(event, resolved(part("action")) ?? "");
      });
      listen(root, "click", (event) => {
        const [clicked] = event.composedPath();
        if (!(clicked instanceof HTMLInputElement) || clicked.type !== "file") return;
        event.preventDefault();
        // A page may take its file input out again as soon as it has clicked it.
        probe.editing.chosen = clicked;
        report.chooser = numberOf(clicked);
      });
      listen(root, "invalid", ({ target: field }) => {
        const invalid = (report.invalid ??= []);
        const name = probe.fields.labelsOf(field)[0]?.innerText.trim() || field.ariaLabel || field.placeholder || field.name;
        const problem = probe.fields.isSecret(field) && field.value !== "" ? "not accepted" : field.validationMessage;
        if (invalid.length < MAX_INVALID) invalid.push(`${name.slice(0, 100)}: ${problem.slice(0, 200)}`.toWellFormed());
      });
      listen(root, "input change toggle scroll", () => (report.changed = true));
    }
  }

  /** A file is caught only in the tab that is watched. @param {HTMLFormElement} form */
  function sendToOwnTab(form) {
    if (Element.prototype.getAttribute.call(form, "target") !== "_blank") return;
    form.setAttribute("target", "_self");
    setTimeout(() => form.setAttribute("target", "_blank"));
  }

  answers.Arm = (terms) => {
    const { node, entering } = terms;
    watch?.ended.abort();
    made = null;
    probe.guests.keepOut();
    const target = node === null ? null : need(node);
    const targets = entering?.boxes.length ? entering.boxes.map(need) : [target ?? []].flat();
    if (entering?.isSecret) probe.fields.seal(targets, entering.value);
    const { report, ended, restyled } = (watch = {
      report: /** @type {Watch["report"]} */ ({ changed: false }),
      ended: new AbortController(),
      leavings: [],
      entered: entering && target,
      restyled: new Set(),
      old: new Set(document.getAnimations()),
      // The page may replace the field in answer to the change, which leaves its value as it was.
      read: () => entering && probe.editing.holding(targets, entering.value),
    });
    /** @type {Listen} */
    const listen = (on, types, listener) =>
      types.split(" ").forEach((type) => on.addEventListener(type, listener, { capture: true, signal: ended.signal }));
    keepInputTo(listen, report, targets, entering !== null);
    holdBackSending(listen, watch, target, terms);

    const observer = new MutationObserver((records) => {
      report.changed = true;
      for (const record of records) if (record.attributeName === "style") restyled.add(/** @type {Element} */ (record.target));
    });
    for (const root of [document, ...(target ? lineage(target).map((outer) => outer.getRootNode()) : [])]) {
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    }
    // Ticks, since an open dialog stops them and not the clock.
    let seconds = 0;
    const timer = setInterval(() => ++seconds > LONGEST_WATCH && ended.abort(), 1000);
    ended.signal.addEventListener("abort", () => (clearInterval(timer), observer.disconnect()));
  };

  /** Whether it holds controls, or is the veil that a dialog follows. @param {Element | null | undefined} element @returns {boolean} */
  const bringsControls = (element) =>
    element instanceof Element && (element.querySelector(CONTROLS) !== null || element.clientWidth * element.clientHeight > (innerWidth * innerHeight) / 2);

  /** Whether something is still fading or sliding in, by a style sheet or by a script. @param {Watch} watch @returns {boolean} */
  function isEntering({ restyled, old }) {
    const isScripted = [...restyled].some(bringsControls);
    restyled.clear();
    const enters = (/** @type {Animation} */ animation) => {
      const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
      if (!effect || old.has(animation) || animation.playState !== "running" || effect.pseudoElement) return false;
      const properties = effect.getKeyframes().flatMap(Object.keys).join();
      return Number(effect.getComputedTiming().endTime) <= LONGEST_ENTRANCE && MOVES.test(properties) && bringsControls(effect.target);
    };
    return isScripted || document.getAnimations().some(enters);
  }

  answers.Testify = async () => {
    await nextFrame();
    const deadline = performance.now() + LONGEST_ENTRANCE;
    // One entrance often starts the next, a frame or two after it ends.
    for (let spare = 0; watch && watch.leavings.length === 0 && performance.now() < deadline; await nextFrame()) {
      spare = isEntering(watch) ? 2 : spare - 1;
      if (spare <= 0) break;
    }
    const leaving = (watch?.leavings.splice(0).some((event) => !event.defaultPrevented) ?? false) || window.closed;
    const rewritten = probe.editing.rewritten(watch?.entered ?? null);
    if (watch && rewritten) watch.report.rewritten = rewritten;
    return { ...watch?.report, leaving, changed: watch?.report.changed ?? true, holds: watch?.read() };
  };

  answers.TakeFile = async ({ url: address, maxBytes }) => {
    const file = await (address === null ? made : contentOf(address));
    if (!file) return null;
    if (file.size > maxBytes) return { mediaType: file.type, base64: null };
    const reader = new FileReader();
    await new Promise((resolve) => ((reader.onloadend = resolve), reader.readAsDataURL(file)));
    const url = String(reader.result);
    return { mediaType: file.type, base64: url.includes(",") ? url.slice(url.lastIndexOf(",") + 1) : "" };
  };

  probe.isWatching = () => watch !== null && !watch.ended.signal.aborted;

  answers.Request = ({ url }) => location.assign(url);

  answers.Release = () => {
    watch?.ended.abort();
    watch = made = null;
    probe.guests.admit();
  };
})();
