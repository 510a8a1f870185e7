// Part of the probe: the point at which the mouse reaches an element.

(() => {
  if (probe.aiming) return;
  const { nextFrame, shadowOf } = probe;
  const { labelsOf } = probe.fields;
  const { lineage } = probe.controls;

  const ROLES = "button link menuitem menuitemcheckbox menuitemradio option tab treeitem checkbox radio switch".split(" ");
  const CONTROLS = `a[href], button, input, select, textarea, summary, [onclick], ${ROLES.map((role) => `[role=${role}]`).join()}`;
  /** A control, or what holds the children of a tree's or a menu's item. */
  const OTHERS = `${CONTROLS}, :is([role=treeitem], [role=menuitem]) :is([role=group], [role=menu])`;
  /** Where in a box to try, as parts of its width and height. */
  const SPOTS = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.05, 0.1], [0.95, 0.9]];
  /** Down and across. The later ones get it out from under a bar that sticks. @type {ScrollLogicalPosition[][]} */
  const ALIGNMENTS = [["center", "center"], ["center", "end"], ["end", "end"], ["start", "start"], ["end", "start"], ["start", "end"]];
  // A form's controls shadow its properties by name.
  const { getClientRects, matches, querySelectorAll, scrollIntoView } = Element.prototype;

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

  /** @param {Element} target @returns {Element[]} Itself, and what is drawn in its place. */
  const partsOf = (target) => [target, ...labelsOf(target), ...[probe.widgets.faceOf(target) ?? []].flat()];

  /** @type {Aiming["proxyOf"]} */
  function proxyOf(target) {
    const inner = [...querySelectorAll.call(target, CONTROLS)].filter((control) => control.textContent?.trim());
    return inner.length === 1 && inner[0].textContent?.trim() === target.textContent?.trim() ? inner[0] : null;
  }

  /** @type {Aiming["leadsTo"]} */
  function leadsTo(target, hit) {
    // A file field is often laid, unseen, over the button that stands for it.
    if (hit instanceof HTMLInputElement && hit.type === "file" && lineage(hit).slice(0, 4).some((outer) => outer === target.parentElement)) return true;
    const own = partsOf(target);
    const line = hit ? lineage(hit) : [];
    const end = line.findIndex((element) => own.includes(element));
    // A custom element may wrap a real control, which then stands for it.
    const isOther = (/** @type {Element} */ inner) =>
      matches.call(inner, OTHERS) && inner.getRootNode() !== shadowOf(target) && inner !== proxyOf(target);
    return end >= 0 && !line.slice(0, end).some(isOther);
  }

  /** @param {Element} target @returns {DOMRect[]} Those of its first words. */
  function captionOf(target) {
    const texts = document.createTreeWalker(target, NodeFilter.SHOW_TEXT);
    while (texts.nextNode() && !texts.currentNode.nodeValue?.trim());
    const range = document.createRange();
    range.selectNodeContents(texts.currentNode);
    return [...range.getClientRects()];
  }

  /** @param {Element} target @returns {Generator<Point>} */
  function* spotsOn(target) {
    const inner = [...querySelectorAll.call(target, "*")].slice(0, 20);
    const boxes = [...partsOf(target), ...inner].flatMap((part) => [...getClientRects.call(part)]);
    // An item that holds others is worked by its own words.
    for (const box of inner.some((part) => matches.call(part, OTHERS)) ? [...captionOf(target), ...boxes] : boxes) {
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

  /** Whether `hit` is in something of its own in a cell, as an event is in a calendar's day. @param {Element} target @param {Element} hit @returns {boolean} */
  function isGuest(target, hit) {
    if (!matches.call(target, "td, [role=gridcell]") || getComputedStyle(target).cursor === "pointer") return false;
    const line = lineage(hit);
    const isOwn = (/** @type {Element} */ inner) => getComputedStyle(inner).cursor === "pointer" || matches.call(inner, "[tabindex], [draggable=true]");
    return line.slice(0, line.indexOf(target)).some((inner) => isOwn(inner) && inner.textContent?.trim() !== target.textContent?.trim());
  }

  /** @param {Element} target @param {Point | null} inner @param {boolean} isForHover Anything inside it will do. @returns {Aim} */
  function aim(target, inner, isForHover) {
    /** @type {Aim} */ const second = { point: null, hit: null, cover: null };
    for (const point of inner ? [through(target, inner)] : spotsOn(target)) {
      const hit = elementAt(point);
      const reaches = isForHover ? hit && lineage(hit).includes(target) : leadsTo(target, hit);
      if (reaches && !(hit && isGuest(target, hit))) return { point, hit, cover: null };
      if (reaches && !second.point) Object.assign(second, { point, hit, cover: null });
      if (!second.point) second.cover ??= hit;
    }
    return second;
  }

  /** @type {Aiming["approach"]} */
  async function approach(target, inner, scroll, isForHover) {
    // The browser drops input until a new document has been drawn.
    await probe.painted();
    const aimed = aim(target, inner, isForHover);
    if (scroll === "never" || (aimed.point && scroll === "if_need_be")) return aimed;
    const shown = probe.widgets.faceOf(target) ?? partsOf(target).find((part) => getClientRects.call(part).length > 0) ?? target;
    const align = (/** @type {ScrollLogicalPosition[]} */ [block, inline]) => scrollIntoView.call(shown, { block, inline, behavior: "instant" });
    if (!ALIGNMENTS.some((alignment) => (align(alignment), aim(target, inner, isForHover).point))) align(ALIGNMENTS[0]);
    await nextFrame();
    return aim(target, inner, isForHover);
  }

  /** @type {Aiming["holderOf"]} */
  function holderOf(target) {
    if (matches.call(target, CONTROLS)) return null;
    const line = lineage(target).slice(1);
    const label = [target, ...line].find((outer) => outer instanceof HTMLLabelElement);
    const hands = line.findIndex((outer) => getComputedStyle(outer).cursor !== "pointer");
    return label?.control ?? line.find((outer) => matches.call(outer, CONTROLS)) ?? line[hands - 1] ?? null;
  }

  probe.aiming = { elementAt, leadsTo, approach, proxyOf, holderOf };
})();
