// Part of the probe: scrolls through a document and opens its <details>, and puts both back.
// It is injected only when asked for. extension/src/worker/expand.rs sends these messages.

(() => {
  if (probe.answers.Unfold) return;
  const { answers, nextFrame, everywhere, panes } = probe;

  /** Each that was opened or could close another, with its name. @type {Map<HTMLDetailsElement, { name: string | null, open: boolean }>} */
  const sections = new Map();
  /** Where each box that was scrolled had stood. @type {Map<Element, number>} */
  const places = new Map();
  /** How far each has been scrolled through. @type {Map<Element, number>} */
  const reached = new Map();

  answers.Unfold = () => {
    const all = /** @type {HTMLDetailsElement[]} */ (everywhere("details")).filter((section) => !sections.has(section));
    // Of those with one name, only one can be open.
    for (const section of all) {
      sections.set(section, { name: section.getAttribute("name"), open: section.open });
      section.removeAttribute("name");
    }
    const closed = all.filter((section) => !section.open);
    for (const section of closed) section.open = true;
    return closed.length > 0;
  };

  /** @param {Element} box @param {number} top */
  function move(box, top) {
    if (!places.has(box)) places.set(box, box.scrollTop);
    box.scrollTo({ top, behavior: "instant" });
  }

  answers.ScrollOn = async () => {
    const page = document.scrollingElement;
    const isInView = (/** @type {Element} */ pane) => {
      const { top, bottom } = pane.getBoundingClientRect();
      return bottom > 0 && top < innerHeight * 0.6;
    };
    for (const box of [...panes().filter(isInView), ...(page ? [page] : [])]) {
      const from = reached.get(box);
      move(box, from === undefined ? 0 : from + 0.7 * Math.min(box.clientHeight, innerHeight));
      reached.set(box, box.scrollTop);
      if (from !== undefined && box.scrollTop <= from) continue;
      await nextFrame();
      await nextFrame();
      return true;
    }
    return false;
  };

  answers.PutBack = async ({ sections: foldsToo }) => {
    if (foldsToo) {
      for (const [section, { open }] of sections) section.open = open;
      for (const [section, { name }] of sections) if (name !== null) section.setAttribute("name", name);
    }
    for (const [box, top] of places) move(box, top);
    if (foldsToo) for (const notes of [sections, places, reached]) notes.clear();
    await nextFrame();
  };
})();
