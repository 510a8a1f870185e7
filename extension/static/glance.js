// Part of the probe: the controls of a large page, as far as a snapshot's first page needs them.
// Measuring an element costs a twentieth of reading it, so most are measured and few are read.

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

  /** Words in running text are where that text is. */
  const PHRASES = ":is(p, pre, li, dd, dt, td) :is(span, a, b, i, em, strong, code, sup, sub, cite, bdi, abbr, br, img):not([role], [popover], [style]), svg *";
  const USABLE = "a, button, input, label, select, summary, textarea, iframe, [role], [tabindex], [onclick], [contenteditable], [draggable]";

  /** What was in view at the last glance, until the markup changes. @type {Map<Element, string> | null} */
  let glanced = null;
  const observer = new MutationObserver(() => {
    observer.disconnect();
    glanced = null;
  });

  const parentOf = getter(Node.prototype, "parentElement");
  const openShadowOf = getter(Element.prototype, "shadowRoot");
  const childrenOf = getter(Element.prototype, "children");
  const { checkVisibility, closest, getBoundingClientRect, matches } = Element.prototype;

  /** `near` has each element in view, with where it is and whether it shows. `passed` counts the controls beyond. */
  function survey() {
    /** @type {Map<Element, string>} */ const near = new Map();
    /** @type {Element[]} */ const frames = [];
    /** @type {Element[]} */ const hosts = [];
    /** @type {Element[]} */ const titles = [];
    const [width, height] = [innerWidth, innerHeight];
    const headings = new Set(document.querySelectorAll("[role=heading]"));
    /** @type {Element | null} */ let heading = null;
    let [drawn, passed] = [0, 0];

    /** @param {Element} element */
    function measure(element) {
      const tag = localName(element);
      const box = getBoundingClientRect.call(element);
      const { top, height: tall } = box;
      const isFlat = tall === 0;
      const isDrawn = !isFlat || box.width > 0;
      const isNear = isDrawn && (drawn++ < OPENING || (top < height && top + tall > 0 && box.left < width && box.right > 0));
      if (isDrawn && (HEADING.test(tag) || headings.has(element))) heading = element;
      // A shadow root is not measured. One that takes no room may hold an overlay.
      if (isNear || isFlat || tag.includes("-") ? shadowOf(element) : openShadowOf(element)) hosts.push(element);
      else if (FRAME.test(tag)) frames.push(element);
      else if (isDrawn && !isNear && CONTROL.test(tag)) passed++;
      if (isNear) near.set(element, `${top} ${tall} ${box.left} ${box.width} ${checkVisibility.call(element, { opacityProperty: true, visibilityProperty: true })}`);
      if (isNear && heading) {
        titles.push(heading);
        heading = null;
      }
      if (isNear || isFlat || passed <= FEW) for (const child of childrenOf(element)) if (matches.call(child, PHRASES)) measure(child);
    }
    document.querySelectorAll(`:not(${PHRASES})`).forEach(measure);
    return { near, frames, hosts, titles, passed };
  }

  /** @returns {Lens | null} None if the whole page is to be read. */
  function glance() {
    const { near, frames, hosts, titles, passed } = survey();
    observer.takeRecords();
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    glanced = hosts.length === 0 ? near : null;
    if (passed <= FEW || document.getElementsByTagName("*").length <= SMALL) return null;
    /** @type {Set<Node>} */ const kept = new Set();
    /** @type {Set<Element>} */ const whole = new Set();
    /** @param {Element} element */
    const keep = (element) => {
      for (let outer = element; outer && !kept.has(outer); outer = parentOf(outer)) kept.add(outer);
    };
    const keepWhole = (/** @type {Element} */ element) => (keep(element), whole.add(element));
    [...near.keys(), ...frames].forEach(keep);
    const fields = [...near.keys()].filter((element) => FIELD.test(localName(element)));
    const beside = fields.flatMap((field) => [probe.widgets.faceOf(field) ?? [], probe.widgets.headingsOf(field)].flat());
    [...hosts, ...titles, ...beside].forEach(keepWhole);
    // A control must have the same name in every walk. A label may be drawn in place of its control.
    for (const label of document.querySelectorAll("label")) [label, label.control ?? label].forEach(keepWhole);
    for (const named of document.querySelectorAll("[aria-labelledby]")) labelledBy(named).forEach(keepWhole);
    return keeping(kept, whole, true);
  }

  probe.answers.HasNews = () => {
    const before = glanced;
    if (!before) return true;
    const { near, hosts } = survey();
    const isPlain = (/** @type {Element} */ element) => closest.call(element, USABLE) === null && /^(auto|default|text)$/.test(getComputedStyle(element).cursor);
    const hasMoved = [...before].some(([element, place]) => near.has(element) && near.get(element) !== place);
    const hasLeft = [...before.keys()].some((element) => !near.has(element) && !checkVisibility.call(element));
    return hosts.length > 0 || hasMoved || hasLeft || [...near.keys()].some((element) => !before.has(element) && !isPlain(element));
  };

  probe.walker.lenses.glance = () => glance() ?? lens({});
})();
