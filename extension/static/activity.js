// Part of the probe: whatever says that a document may still change.
// extension/src/worker/load.rs decides how long to wait for it.

(() => {
  if (probe.answers.Listen) return;

  /** A search for shadow roots is repeated until one comes this many milliseconds after the last change. */
  const SETTLED = 150;

  let changedAt = performance.now();
  let searchedAt = -Infinity;
  let sawScript = false;
  /** @type {WeakSet<Node>} */
  const watched = new WeakSet();
  const observer = new MutationObserver(() => {
    changedAt = performance.now();
  });

  /** An observer does not see into shadow roots, so each needs its own. @param {Document | ShadowRoot} root */
  function watch(root) {
    if (!watched.has(root)) {
      watched.add(root);
      const attributeFilter = ["class", "hidden", "open"];
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter });
    }
    sawScript ||= root.querySelector("script, [onload], [onerror], meta[http-equiv=refresh i]") !== null;
    if (!sawScript) return;
    for (const element of root.querySelectorAll("*")) {
      const shadow = probe.shadowOf(element);
      if (shadow) watch(shadow);
    }
  }

  /** `innerText` says it for certain, but has to write out the whole page. @returns {boolean} */
  function showsText() {
    if (!document.body) return true;
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      const parent = text.nodeValue?.trim() ? text.parentElement : null;
      if (parent && Element.prototype.checkVisibility.call(parent, { visibilityProperty: true })) return true;
    }
    return document.body.innerText.trim() !== "";
  }

  /** @param {number} loadedAt @returns {number | null} The time until a meta refresh leads to another page. */
  function refreshIn(loadedAt) {
    const content = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content");
    const seconds = /^\s*([\d.]+)\s*[;,\s]\s*\S/.exec(content ?? "")?.[1];
    const left = loadedAt + 1000 * parseInt(seconds ?? "") - performance.now();
    return left > 0 && Number.isFinite(left) ? left : null;
  }

  probe.answers.Listen = async () => {
    if (searchedAt < changedAt + SETTLED) {
      searchedAt = performance.now();
      watch(document);
    }
    // On a busy machine the page's timers run late, which is not quiet. This lets them go first.
    if (sawScript && !document.hidden) await new Promise((resolve) => setTimeout(resolve));
    const remaining = document.getAnimations().map((animation) => {
      const { endTime, localTime } = animation.effect?.getComputedTiming() ?? {};
      return animation.playState === "running" ? Number(endTime) - Number(localTime) : 0;
    });
    const navigation = probe.ownLoad();
    const loading = document.readyState !== "complete";
    // The first action then need not wait for it.
    if (!loading) void probe.painted();
    return {
      loading,
      scripted: sawScript,
      blank: sawScript && !showsText(),
      quietFor: performance.now() - Math.max(changedAt, navigation?.loadEventEnd ?? 0),
      animations: remaining.filter((left) => Number.isFinite(left) && left > 0).slice(0, 100),
      refreshIn: refreshIn(navigation?.loadEventEnd || performance.now()),
      title: document.title.slice(0, 2000).toWellFormed(),
      contentType: document.contentType,
      httpStatus: navigation?.responseStatus || null,
    };
  };

  watch(document);
})();
