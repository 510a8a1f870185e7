// Part of the probe: the other elements that make up a field, where markup does not name them.

(() => {
  if (probe.widgets) return;

  /** In pixels. A field this thin is not there to be looked at. */
  const SLIVER = 4;
  const CELL = "td, [role=gridcell], [role=cell]";
  const ROW = "tr, [role=row]";
  const TABLE = "table, [role=table], [role=grid], [role=treegrid]";
  const TYPED = "input:not([type]), input:is([type=text i], [type=tel i], [type=number i], [type=password i])";

  /** @param {Element} element @param {number} most @returns {Generator<Element>} Innermost first. */
  function* ancestors(element, most) {
    for (let outer = element.parentElement; outer instanceof Element && outer !== document.body && most-- > 0; outer = outer.parentElement) {
      yield outer;
    }
  }

  /** Whether most of its width shows the cursor for writing. @param {Element} host @returns {boolean} */
  function invitesWriting(host) {
    const inside = [host];
    for (const element of inside) {
      if (element.matches("textarea, input, label")) continue;
      if (element.clientWidth >= host.clientWidth / 2 && getComputedStyle(element).cursor === "text") return true;
      if (inside.length < 60) inside.push(...[...element.children].slice(0, 10));
    }
    return false;
  }

  /** @type {Widgets["faceOf"]} */
  function faceOf(field) {
    const isRange = field instanceof HTMLInputElement && field.type === "range";
    if (!(isRange || field instanceof HTMLTextAreaElement) || !field.checkVisibility({ visibilityProperty: true })) return null;
    const { parentElement: wrapper } = field;
    // A slider's thumb holds a field that only the keyboard reaches.
    if (isRange) return getComputedStyle(field).clip !== "auto" && wrapper?.checkVisibility({ opacityProperty: true }) ? wrapper : null;
    const isCutAway = wrapper !== null && wrapper.clientHeight <= SLIVER && getComputedStyle(wrapper).overflow !== "visible";
    const isThin = Math.min(field.offsetWidth, field.offsetHeight) <= SLIVER;
    if (!isThin && !isCutAway && getComputedStyle(field).opacity !== "0") return null;
    const isFace = (/** @type {Element} */ host) =>
      host.clientHeight > 3 * SLIVER &&
      host.getBoundingClientRect().right + scrollX > 0 &&
      host.checkVisibility({ opacityProperty: true }) &&
      invitesWriting(host);
    return [...ancestors(field, 3)].find(isFace) ?? null;
  }

  /** @type {Widgets["headingsOf"]} */
  function headingsOf(field) {
    const cell = field.closest(CELL);
    const [row, table] = [cell?.closest(ROW), cell?.closest(TABLE)];
    if (!cell || !row || !table) return [];
    const { left, right } = cell.getBoundingClientRect();
    // By place and not by count, since cells can span columns.
    const isAbove = (/** @type {Element} */ heading) => {
      const box = heading.getBoundingClientRect();
      return box.left < (left + right) / 2 && (left + right) / 2 < box.right;
    };
    const heads = table instanceof HTMLTableElement ? [...(table.tHead?.rows ?? [table.rows[0]])] : [table.querySelector(ROW)];
    // A form may be a table of headings and fields by turns, with no row of headings.
    const isHead = (/** @type {Element} */ head) => head !== row && (head.parentElement?.localName === "thead" || !head.querySelector("td :is(input:not([type=checkbox i]), select, textarea), th + td"));
    const headings = heads.flatMap((head) => (head && isHead(head) ? [...head.querySelectorAll("th, thead td, [role=columnheader]")] : []));
    const own = [...row.children].findLast(
      (heading) => heading.matches("th, [role=rowheader]") && heading.compareDocumentPosition(cell) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    return [...headings.filter(isAbove), ...(own ? [own] : [])];
  }

  /** @type {Widgets["boxesFrom"]} */
  function boxesFrom(field) {
    const isBox = (/** @type {HTMLInputElement} */ input) =>
      input.maxLength === 1 || input.size === 1 || (input.offsetWidth <= 1.3 * input.offsetHeight && ![2, 3].includes(input.maxLength));
    if (!(field instanceof HTMLInputElement) || !field.matches(TYPED) || !isBox(field)) return [];
    let boxes = [field];
    for (const group of ancestors(field, 4)) {
      const inputs = /** @type {HTMLInputElement[]} */ ([...group.querySelectorAll(TYPED)]).filter((input) => input.offsetWidth > SLIVER);
      if (!inputs.every(isBox)) {
        if (boxes.length === 1) boxes = inputs.filter(isBox);
        break;
      }
      boxes = inputs;
    }
    return boxes.length >= 3 ? boxes.slice(boxes.indexOf(field)) : [];
  }

  probe.widgets = { faceOf, headingsOf, boxesFrom };
})();
