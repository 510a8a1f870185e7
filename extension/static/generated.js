// Part of the probe: what a style sheet adds to an element, and the state that markup does not show.
// shared/src/page/drawn/ works out what a person reads of it.

(() => {
  if (probe.generated) return;

  const { getBoundingClientRect } = Element.prototype;
  /** These draw no content of their own making. */
  const PLAIN = new Set(["img", "br", "wbr", "input", "textarea", "select", "iframe", "video", "canvas"]);

  /**
   * A script cannot measure generated content, so this is its element's box, moved and cut as its styles say.
   * @param {Element} element @param {CSSStyleDeclaration} css @returns {Quad}
   */
  function boxOf(element, css) {
    const own = getBoundingClientRect.call(element);
    const line = parseFloat(css.fontSize) || 0;
    const isMoved = css.position === "absolute" || css.position === "relative";
    // Its offsets may be from an outer box, so only one that throws it far off counts.
    const [x, y] = [css.left, css.top].map((offset) => (isMoved && parseFloat(offset) < -999 ? parseFloat(offset) : 0));
    const isCut = css.display !== "inline" && css.overflow !== "visible";
    const isShrunk = css.transform.startsWith("matrix(0, 0, 0") || css.scale === "0" || parseFloat(css.textIndent) < -999;
    const [width, height] = isCut ? [parseFloat(css.width), parseFloat(css.height)] : [Math.max(own.width, line), Math.max(own.height, line)];
    return probe.edges(new DOMRect(own.left + x, own.top + y, width || 0, isShrunk ? 0 : height || 0));
  }

  /** @type {Generated["of"]} */
  function of(element, tag, pseudo, intern) {
    if (PLAIN.has(tag) || !(element instanceof HTMLElement)) return null;
    const css = getComputedStyle(element, pseudo);
    const { content } = css;
    if (content === "none" || content === "normal" || css.display === "none") return null;
    if (content === '""' && css.counterIncrement === "none" && css.counterReset === "none") return null;
    const side = pseudo === "::after" ? "inline-start" : "inline-end";
    const room = parseFloat(css.getPropertyValue(`margin-${side}`)) + parseFloat(css.getPropertyValue(`padding-${side}`));
    const facts = {
      tag: pseudo,
      content: content.slice(0, 20_000).toWellFormed(),
      style: intern(element, css, css.display, pseudo, "words").index,
      rect: boxOf(element, css),
      apart: room >= parseFloat(css.fontSize) / 5,
    };
    return { facts, css };
  }

  /** @type {Generated["counters"]} */
  function counters(css) {
    const properties = [css.counterReset, css.counterIncrement, css.counterSet];
    return properties.some((value) => value !== "none") ? properties.map((value) => value.toWellFormed()) : undefined;
  }

  /** @type {Generated["stateOf"]} */
  function stateOf(element, value) {
    if (element instanceof HTMLOptionElement) return ["selected", element.selected ? "" : null];
    if (!(element instanceof HTMLInputElement)) return null;
    if (element.type === "checkbox" || element.type === "radio") return ["checked", element.checked ? "" : null];
    return value === null ? null : ["value", value || null];
  }

  probe.generated = { of, counters, stateOf };
})();
