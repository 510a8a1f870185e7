// Part of the probe: how the list runs that an element is an item of, and where another stands in it.

(() => {
  if (probe.answers.Rank) return;
  const { elementOf } = probe.controls;

  const ITEMS = "li, tr, [role=row], [role=listitem], [role=option], [role=treeitem], [role=tab], [draggable=true]";

  /** @param {Element} item @param {Element | null} moved @returns {boolean} */
  function runsAcross(item, moved) {
    const own = item.getBoundingClientRect();
    const beside = [item.previousElementSibling, item.nextElementSibling].flatMap((other) => (other && other !== moved ? other.getBoundingClientRect() : []));
    const drawn = beside.filter((box) => box.width > 0 && box.height > 0);
    if (drawn.length > 0) return drawn.some((box) => box.top < own.bottom - own.height / 2 && box.bottom > own.top + own.height / 2);
    const { display, flexDirection } = getComputedStyle(item.parentElement ?? item);
    return (display.endsWith("flex") && flexDirection.startsWith("row")) || getComputedStyle(item).display.startsWith("inline");
  }

  /** A grid may place its rows by their styles, in any order. @param {Element} item @param {Element} other @returns {boolean} */
  function follows(item, other) {
    if (getComputedStyle(item).position !== "absolute") return (item.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
    const [own, theirs] = [item.getBoundingClientRect(), other.getBoundingClientRect()];
    return (theirs.top - own.top || theirs.left - own.left) > 0;
  }

  /** A number that changes with the page's words, and with where the two stand. @param {Element} goal @param {Element | null} moved @returns {number} */
  function layoutOf(goal, moved) {
    const [own, theirs] = [probe.edges(goal.getBoundingClientRect()), moved ? probe.edges(moved.getBoundingClientRect()) : []];
    const text = `${theirs.map((edge, at) => edge - own[at])} ${document.title} ${document.body.innerText}`;
    let hash = 0;
    for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) >>> 0;
    return hash;
  }

  probe.answers.Rank = ({ node, moved: number }) => {
    const [goal, moved] = [elementOf(node), number === null ? null : elementOf(number)];
    if (!goal) return { runsAcross: false, isAfter: null, layout: null };
    const itemOf = (/** @type {Element} */ inner) => (goal.parentNode === moved?.parentNode ? inner : (inner.closest(ITEMS) ?? inner));
    const [item, other] = [itemOf(goal), moved && itemOf(moved)];
    const isAfter = other && other !== item && other.parentNode === item.parentNode ? follows(item, other) : null;
    return { runsAcross: runsAcross(item, other), isAfter, layout: layoutOf(goal, moved) };
  };
})();
