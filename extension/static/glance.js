// Part of the probe: the controls of a large page, as far as a snapshot's first page needs them.
// Measuring an element costs a twentieth of reading it, so all are measured and few are read.

(() => {
  if (probe.walker.lenses.glance) return;
  const { getter, localName, shadowOf } = probe;
  const { keeping, labelledBy, lens } = probe.controls;

  /** A page with no more elements than this is read whole. */
  const SMALL = 300;
  /** So is one with no more controls than this beyond a glance, which would leave its second page nearly empty. */
  const FEW = 10;
  /** How many of the page's first elements are read, wherever they are. */
  const OPENING = 100;
  const CONTROL = /^(a|button|input|select|summary|textarea)$/;
  const FIELD = /^(input|select|textarea)$/;
  const HEADING = /^(h[1-6]|legend)$/;
  /** Each frame's probe waits for its slot. */
  const FRAME = /^(iframe|frame|object)$/;

  const parentOf = getter(Node.prototype, "parentElement");
  const openShadowOf = getter(Element.prototype, "shadowRoot");
  const { getBoundingClientRect } = Element.prototype;

  /** @returns {Lens | null} None if the whole page is to be read. */
  function glance() {
    const all = document.querySelectorAll("*");
    if (all.length <= SMALL) return null;
    /** @type {Set<Node>} */ const kept = new Set();
    /** @type {Set<Element>} */ const whole = new Set();
    /** @param {Element} element */
    const keep = (element) => {
      for (let outer = element; outer && !kept.has(outer); outer = parentOf(outer)) kept.add(outer);
    };
    const keepWhole = (/** @type {Element} */ element) => (keep(element), whole.add(element));

    const [width, height] = [innerWidth, innerHeight];
    const headings = new Set(document.querySelectorAll("[role=heading]"));
    /** @type {Element | null} */ let heading = null;
    let [drawn, passed] = [0, 0];
    for (let at = 0; at < all.length; at++) {
      const element = all[at];
      const tag = localName(element);
      const box = getBoundingClientRect.call(element);
      const isFlat = box.height === 0;
      const isDrawn = !isFlat || box.width > 0;
      const isNear = isDrawn && (drawn++ < OPENING || (box.top < height && box.bottom > 0 && box.left < width && box.right > 0));
      if (isDrawn && (HEADING.test(tag) || headings.has(element))) heading = element;
      // A shadow root is not measured. One that takes no room may hold an overlay.
      if (isNear || isFlat || tag.includes("-") ? shadowOf(element) : openShadowOf(element)) keepWhole(element);
      else if (isNear || FRAME.test(tag)) keep(element);
      else if (isDrawn && CONTROL.test(tag)) passed++;
      if (isNear && FIELD.test(tag)) [probe.widgets.faceOf(element) ?? [], probe.widgets.headingsOf(element)].flat().forEach(keepWhole);
      if (isNear && heading) {
        keepWhole(heading);
        heading = null;
      }
    }
    if (passed <= FEW) return null;
    // A control must have the same name in every walk. A label may be drawn in place of its control.
    for (const label of document.querySelectorAll("label")) [label, label.control ?? label].forEach(keepWhole);
    for (const named of document.querySelectorAll("[aria-labelledby]")) labelledBy(named).forEach(keepWhole);
    return keeping(kept, whole, true);
  }

  probe.walker.lenses.glance = () => glance() ?? lens({});
})();
