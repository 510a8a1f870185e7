// Part of the probe: the controls that a style sheet shows only while the mouse is near them.

(() => {
  if (probe.hovering) return;

  const HOVER = /:not\(:hover\)|(?<!\\):hover/g;
  const { closest, matches } = Element.prototype;

  /** @type {WeakMap<CSSStyleSheet, { count: number, selectors: string[] }>} */ const sheets = new WeakMap();
  /** It lasts for one walk. @type {Map<Node, string>} */ const roots = new Map();

  /** @param {{ display: string, visibility: string, opacity: string }} style @returns {boolean} */
  const hides = ({ display, visibility, opacity }) => display === "none" || visibility === "hidden" || opacity === "0";

  /** @param {string} selector @param {CSSStyleDeclaration} style @returns {boolean} */
  function reveals(selector, style) {
    // Only the mouse over another element counts.
    if (!/:hover.*[\s>+~]/.test(selector) || selector.includes("::")) return false;
    if (selector.includes(":not(:hover)")) return hides(style);
    return !hides(style) && (style.display !== "" || style.visibility !== "" || style.opacity !== "");
  }

  /**
   * A theme has some ten thousand rules, so no more is read of each than it takes.
   * @param {CSSRuleList} rules @param {string} outer The selector that they are nested in. @param {string[]} found @returns {string[]}
   */
  function revealing(rules, outer, found) {
    for (let at = 0, count = rules.length; at < count; at++) {
      const rule = rules[at];
      const own = rule instanceof CSSStyleRule ? rule.selectorText : null;
      if (own === null && rule instanceof CSSImportRule && rule.styleSheet) found.push(...selectorsOf(rule.styleSheet));
      if (own === null && rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
      const selector = own && outer ? own.replaceAll("&", () => `:is(${outer})`) : (own ?? outer);
      const style = selector.includes(":hover") && /** @type {Partial<CSSStyleRule>} */ (rule).style;
      if (style) {
        const parts = selector.split(/,(?![^(]*\))/).map((part) => part.trim());
        found.push(...parts.filter((part) => reveals(part, style)).map((part) => part.replace(HOVER, ":is(*)")));
      }
      const inner = /** @type {Partial<CSSStyleRule>} */ (rule).cssRules;
      if (inner?.length) revealing(inner, selector, found);
    }
    return found;
  }

  /** @param {CSSStyleSheet} sheet @returns {string[]} */
  function selectorsOf(sheet) {
    try {
      const { cssRules } = sheet;
      if (sheets.get(sheet)?.count !== cssRules.length) sheets.set(sheet, { count: cssRules.length, selectors: revealing(cssRules, "", []) });
      return sheets.get(sheet)?.selectors ?? [];
    } catch {
      // Another origin's sheet cannot be read.
      return [];
    }
  }

  /** @param {Element} element @returns {string} Matches what a hover can reveal in its tree. Empty if nothing. */
  function revealedIn(element) {
    const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
    if (roots.size === 0) queueMicrotask(() => roots.clear());
    if (!roots.has(root)) {
      const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap(selectorsOf);
      roots.set(root, selectors.length > 0 ? `:is(${selectors.join()})` : "");
    }
    return roots.get(root) ?? "";
  }

  /** @type {Hovering["dependsOnMouse"]} */
  function dependsOnMouse(control) {
    const revealed = revealedIn(control);
    return revealed !== "" && closest.call(control, revealed) !== null;
  }

  /** @type {Hovering["awaitsMouseAt"]} */
  function awaitsMouseAt(control) {
    if (!dependsOnMouse(control)) return null;
    /** @type {Element | null} */ let outermost = null;
    for (let /** @type {Element | null} */ element = control; element instanceof Element; element = element.parentElement) {
      const { display, visibility, opacity } = getComputedStyle(element);
      const isInherited = visibility === "hidden" && element.parentElement && getComputedStyle(element.parentElement).visibility === "hidden";
      if (!hides({ display, opacity, visibility: isInherited ? "" : visibility })) continue;
      if (!matches.call(element, revealedIn(control))) return null;
      outermost = element;
    }
    // The mouse over a sibling is over the parent too.
    const before = outermost?.previousElementSibling;
    return before instanceof HTMLElement && before.offsetWidth > 0 && !hides(getComputedStyle(before)) ? before : (outermost?.parentElement ?? null);
  }

  probe.hovering = { dependsOnMouse, awaitsMouseAt };
})();
