// Part of the probe: scrolls what a person's wheel would. extension/src/worker/act/scroll.rs asks for it.

(() => {
  if (probe.answers.Scroll) return;
  const { need, lineage } = probe.controls;
  const { elementAt } = probe.aiming;

  /** @param {Element} box @returns {{ area: number, middle: Point }} Of the part that is in view. */
  function inView(box) {
    const { left, top, right, bottom } = box.getBoundingClientRect();
    const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
    const [width, height] = [Math.max(0, Math.min(right, innerWidth) - x), Math.max(0, Math.min(bottom, innerHeight) - y)];
    return { area: width * height, middle: [x + width / 2, y + height / 2] };
  }

  /** @param {Element} box @returns {boolean} */
  const floats = (box) => lineage(box).some((outer) => getComputedStyle(outer).position === "fixed" || outer.matches("[aria-modal=true]"));

  /**
   * A dialog's pane comes before the page behind it, and an application often scrolls a pane and not the page.
   * @param {(box: Element) => boolean} isPane @param {boolean} pageScrolls @returns {Element | undefined}
   */
  function paneInFront(isPane, pageScrolls) {
    const middle = elementAt([innerWidth / 2, innerHeight / 2]);
    if (!middle || (pageScrolls && !floats(middle))) return undefined;
    const isUncovered = (/** @type {Element} */ box) => {
      const hit = inView(box).area > 0 ? elementAt(inView(box).middle) : null;
      return hit !== null && lineage(hit).includes(box);
    };
    const mayBe = (/** @type {Element} */ box) => isPane(box) && (!pageScrolls || floats(box));
    const others = () => probe.everywhere("body *").filter((box) => mayBe(box) && isUncovered(box));
    return lineage(middle).find(mayBe) ?? others().sort((one, other) => inView(other).area - inView(one).area)[0];
  }

  probe.answers.Scroll = async ({ node, direction }) => {
    const target = node === null ? null : need(node);
    const across = direction === "left" || direction === "right";
    const page = document.scrollingElement ?? document.documentElement;
    const overflows = (/** @type {Element} */ box) =>
      across ? box.scrollWidth > box.clientWidth + 1 : box.scrollHeight > box.clientHeight + 1;
    const isPane = (/** @type {Element} */ box) =>
      overflows(box) &&
      /auto|scroll/.test(getComputedStyle(box)[across ? "overflowX" : "overflowY"]) &&
      (box !== document.body || !overflows(page));
    const own = target && lineage(target).find(isPane);
    const box = own ?? (target && !floats(target) ? page : (paneInFront(isPane, overflows(page)) ?? page));
    const before = [box.scrollLeft, box.scrollTop];
    const [width, height] = [box.clientWidth * 0.9, box.clientHeight * 0.9];
    const steps = { up: -height, down: height, top: -box.scrollHeight, bottom: box.scrollHeight, left: -width, right: width };
    if (direction === null) target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    else box.scrollBy({ [across ? "left" : "top"]: steps[direction], behavior: "instant" });
    await probe.nextFrame();
    return {
      x: Math.round(box.scrollLeft),
      y: Math.round(box.scrollTop),
      max_x: Math.max(0, box.scrollWidth - box.clientWidth),
      max_y: Math.max(0, box.scrollHeight - box.clientHeight),
      moved: box.scrollLeft !== before[0] || box.scrollTop !== before[1],
    };
  };
})();
