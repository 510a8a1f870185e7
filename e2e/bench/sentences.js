// Draws a page's visible and hidden sentences by Chromium's own means: innerText, hit testing and
// Intl.Segmenter. It then replaces the document with them, as JSON in base64 between two pairs of @.
/* global NodeFilter, addEventListener, document, getComputedStyle, innerHeight, scrollBy */

/** @param {Element} element @returns {boolean} */
const isBlock = (element) => !/^(inline|contents|none|ruby|math)/.test(getComputedStyle(element).display);

/** Whether a click on its first and its last words would reach it. @param {Element} block @returns {boolean} */
function isOnView(block) {
  const range = document.createRange();
  range.selectNodeContents(block);
  const lines = () => [...range.getClientRects()].filter((line) => line.width > 1 && line.height > 1);
  const isHit = (/** @type {number} */ index) => {
    const top = lines().at(index)?.top;
    if (top === undefined) return false;
    scrollBy({ top: top - innerHeight / 2, behavior: "instant" });
    const { x, y, width, height } = lines().at(index);
    return block.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  return block.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && isHit(0) && isHit(-1);
}

addEventListener("load", () => {
  const [sentences, words] = ["sentence", "word"].map((granularity) => new Intl.Segmenter("en", { granularity }));
  const [found, hidden] = [new Set(), new Set()];
  /** @param {string} paragraph @param {Set<string>} to */
  const add = (paragraph, to) => {
    for (const { segment } of sentences.segment(paragraph.replace(/\s+/g, " "))) {
      const count = [...words.segment(segment)].filter((word) => word.isWordLike).length;
      if (count >= 5 && segment.length <= 1000) to.add(segment.trim());
    }
  };
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const holder = text.parentElement;
    const isShown = holder.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    if (!isShown && !holder.closest("script, style, option") && getComputedStyle(holder).display !== "contents") add(text.data, hidden);
  }
  for (const block of document.body.querySelectorAll("*")) {
    if (!(block.innerText?.length >= 10) || !isBlock(block) || block.matches("select, option")) continue;
    const hasBlocks = [...block.querySelectorAll("*")].some((inner) => inner.innerText?.trim() && isBlock(inner));
    if (hasBlocks || !isOnView(block)) continue;
    for (const paragraph of block.innerText.split(/\n\s*\n/)) add(paragraph, found);
  }
  const json = JSON.stringify({ sentences: [...found], hidden: [...hidden], text: document.body.innerText });
  document.documentElement.textContent = `@@${new TextEncoder().encode(json).toBase64()}@@`;
});
