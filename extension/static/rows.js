// Part of the probe: whether the row that a control stands in is still about the same thing.
// A page that sorts, pages or scrolls a list often keeps its elements, and only rewrites their words.

/** @typedef {{ item: number, words: string[], earlier: string[], seenAt: number, ticks: boolean }} Row */

(() => {
  if (Object.hasOwn(probe, "itemOf")) return;

  const ROWS = "tr, li, article, [role=row], [role=listitem]";
  const CELLS = "td, th, [role=gridcell], [role=cell]";
  /** Their words say what can be done with the row, and not what it is. */
  const TOOLS = `button, select, textarea, script, style, ul, ol, [contenteditable], a[href='#'], a[href^='javascript:'],
    [role=button], [role=menu], [role=listbox], [role=combobox], [role=tooltip], [role=dialog]`;
  const MAX_DEPTH = 8;
  /** Anything with more pieces of text, or more children, is a part of the page and no row. */
  const MAX_PIECES = 40;
  const { matches } = Element.prototype;
  const parentOf = probe.getter(Node.prototype, "parentElement");
  const childrenOf = probe.getter(Element.prototype, "children");

  /** @type {WeakMap<Element, Row>} */ const rows = new WeakMap();
  /** It lasts for one walk. @type {Map<Element, string[]>} */ const read = new Map();
  let items = 0;

  /** Where the latest input went. @type {Map<Node, { at: number, isTyping: boolean }>} */
  const touched = new Map();
  for (const type of ["click", "pointerdown", "input", "scroll"]) {
    const listener = (/** @type {Event} */ event) => {
      const [target] = /** @type {Node[]} */ (event.composedPath());
      const isToggle = target instanceof HTMLInputElement && (target.type === "checkbox" || target.type === "radio");
      touched.delete(target);
      touched.set(target, { at: performance.now(), isTyping: type === "input" && !isToggle });
      if (touched.size > 20) touched.delete([...touched.keys()][0]);
    };
    addEventListener(type, listener, { capture: true, passive: true });
  }

  /** @param {Element} row @returns {string[]} None if it is too large for a row. */
  function wordsOf(row) {
    if (read.size === 0) queueMicrotask(() => read.clear());
    let words = read.get(row);
    if (words) return words;
    words = [];
    for (const open = [...row.childNodes].reverse(); open.length > 0 && words.length <= MAX_PIECES; ) {
      const node = open.pop();
      if (node instanceof Text && /\S/.test(node.data)) words.push(node.data.trim());
      else if (node instanceof Element && !matches.call(node, TOOLS)) open.push(...[...node.childNodes].slice(0, 200).reverse());
    }
    if (words.length === 0 && matches.call(row, ROWS)) {
      words = [...row.querySelectorAll("input")].filter((input) => input.type === "text").map((input) => input.value);
    }
    read.set(row, (words = words.length > MAX_PIECES ? [] : words));
    return words;
  }

  /** @param {Element} row @returns {Element[]} */
  const neighbours = (row) => [row.previousElementSibling, row.nextElementSibling].flatMap((other) => (other instanceof Element ? other : []));

  /** The nearest holder that has words of its own, and is marked as a row or built like its neighbour. @param {Element} control */
  function rowOf(control) {
    /** @type {number[]} */ const path = [];
    const hasTwin = (/** @type {Element} */ other) => {
      const twin = path.reduce((/** @type {Element | undefined} */ outer, at) => outer && childrenOf(outer)[at], other);
      return twin?.localName === control.localName && twin.textContent === control.textContent;
    };
    const isLabelled = probe.fields.labelsOf(control).length > 0;
    for (let inner = control, outer; (outer = parentOf(inner)) && outer !== document.body && path.length < MAX_DEPTH; inner = outer) {
      if (childrenOf(outer).length > MAX_PIECES) break;
      path.unshift([...childrenOf(outer)].indexOf(inner));
      const isRow = matches.call(outer, ROWS) || (!isLabelled && !matches.call(outer, CELLS) && neighbours(outer).some(hasTwin));
      if (isRow && wordsOf(outer).some((piece) => piece !== control.textContent?.trim())) return /** @type {Element} */ (outer);
    }
    return null;
  }

  /** @type {(one: string[], other: string[]) => boolean} */
  const equal = (one, other) => one.length === other.length && one.every((piece, at) => piece === other[at]);

  /** Whether `more` has all of `some`, in order. @type {(more: string[], some: string[]) => boolean} */
  const includes = (more, some) => more.reduce((found, piece) => found + Number(piece === some[found]), 0) >= some.length;

  /** The words up to its name stay whole. @param {string[]} words @returns {string[]} */
  function withoutFigures(words) {
    const name = words.findIndex((piece) => /\p{L}/u.test(piece));
    return words.map((piece, at) => (name >= 0 && at > name ? piece.replace(/[-+−]?\d[\d.,:]*/g, "") : piece));
  }

  /** Brings what is known of the row up to date. @param {Element} row @param {Row} known @param {string[]} words */
  function follow(row, known, words) {
    const hasMovedHere = neighbours(row).some((other) => {
      const theirs = rows.get(other);
      return theirs && (equal(theirs.words, words) || equal(theirs.earlier, words));
    });
    // A badge or a message has come or gone.
    if (!hasMovedHere && (includes(words, known.words) || includes(known.words, words))) return;
    const since = [...touched].filter(([, { at }]) => at > known.seenAt);
    const isOwnDoing = since.length > 0 && since.every(([target]) => row.contains(target));
    const onlyFigures = equal(withoutFigures(known.words), withoutFigures(words));
    // A total follows what is done in its row. A clock shows itself by changing unprompted.
    const isSame = isOwnDoing ? onlyFigures || since.every(([, { isTyping }]) => isTyping) : onlyFigures && since.length === 0 && known.ticks;
    if (hasMovedHere || !isSame) known.item = ++items;
    known.ticks ||= onlyFigures && since.length === 0;
    [known.earlier, known.words] = [known.words, words];
  }

  probe.itemOf = (control) => {
    // A link with an address says itself what it is about.
    const isLink = control instanceof HTMLAnchorElement && /^(?!javascript:|#$)./.test(control.getAttribute("href") ?? "");
    const row = isLink ? null : rowOf(control);
    if (!row) return 0;
    const words = wordsOf(row);
    const known = rows.get(row) ?? { item: ++items, words, earlier: [], seenAt: 0, ticks: false };
    if (!equal(known.words, words)) follow(row, known, words);
    known.seenAt = performance.now();
    rows.set(row, known);
    return known.item;
  };
})();
