// Part of the probe: whatever says that a document may still change.
// shared/src/settling.rs decides how long to wait for it.

(() => {
  if (probe.answers.Listen) return;

  /** A search for shadow roots is repeated until one comes this many milliseconds after the last change. */
  const SETTLED = 150;

  /** A clock's text grows by no more than this many characters. */
  const SLACK = 4;
  const REFRESH = "meta[http-equiv=refresh i]";
  /** Other types are data, which the browser does not run. */
  const SCRIPTS = `script:not([type*="json" i], [type*="template" i]), [onload], [onerror], ${REFRESH}`;
  const WAITING = `[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate,
    [class*=spinner i], [class*=loading i], [class*=loader i], [class*=skeleton i]`;
  const WAITING_WORD = /^(loading|please wait|fetching|searching|wird geladen|laden|chargement|cargando|carregando|caricamento|загрузка|読み込み中|加载中)/i;
  const TRAILS_OFF = /^.{3,40}(\.\.\.|…)$/;

  let changedAt = performance.now();
  let builtAt = changedAt;
  let searchedAt = -Infinity;
  let sawScript = false;
  /** What says in so many words that more is to come, as of the last search. @type {Element[]} */
  let notices = [];
  /** @type {WeakSet<Node>} */
  const watched = new WeakSet();
  /** The size of each node that has changed, when it last grew. @type {WeakMap<Node, number>} */
  const sizes = new WeakMap();
  const observer = new MutationObserver((records) => {
    changedAt = performance.now();
    if (document.readyState !== "complete" || records.length > 100) return void (builtAt = changedAt);
    for (const node of new Set(records.map((record) => record.target))) {
      const size = (node.textContent ?? "").length + SLACK * (node instanceof Element ? node.childElementCount : 0);
      if (size <= (sizes.get(node) ?? -Infinity) + SLACK) continue;
      sizes.set(node, size);
      builtAt = changedAt;
    }
  });

  /** An observer does not see into shadow roots, so each needs its own. @param {Document | ShadowRoot} root */
  function watch(root) {
    if (!watched.has(root)) {
      watched.add(root);
      const attributeFilter = ["class", "hidden", "open", "aria-busy"];
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter });
    }
    sawScript ||= root.querySelector(SCRIPTS) !== null;
    if (!sawScript) return;
    notices.push(...root.querySelectorAll("[aria-busy=true]"));
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
      const words = text.nodeValue?.trim() ?? "";
      if (WAITING_WORD.test(words) && TRAILS_OFF.test(words) && text.parentElement) notices.push(text.parentElement);
    }
    for (const element of root.querySelectorAll("*")) {
      const shadow = probe.shadowOf(element);
      if (shadow) watch(shadow);
    }
  }

  /** @param {Element} sign @returns {boolean} */
  const isShown = (sign) => sign.localName !== "img" && sign.checkVisibility({ visibilityProperty: true, opacityProperty: true });

  /** One further down is usually filled only once it is scrolled to. @returns {boolean} */
  const hasNotice = () =>
    notices.filter(isShown).some((notice) => {
      const { top, bottom, left, right } = notice.getBoundingClientRect();
      return bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
    });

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
    const content = document.querySelector(REFRESH)?.getAttribute("content");
    const seconds = /^\s*([\d.]+)\s*[;,\s]\s*\S/.exec(content ?? "")?.[1];
    const left = loadedAt + 1000 * parseInt(seconds ?? "") - performance.now();
    return left > 0 && Number.isFinite(left) ? left : null;
  }

  probe.answers.Listen = async () => {
    if (searchedAt < changedAt + SETTLED) {
      [searchedAt, notices] = [performance.now(), []];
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
    // Nor the first listing for the style sheets, which can be searched while the page has to stay quiet.
    if (!loading && sawScript) requestIdleCallback(() => probe.hovering.dependsOnMouse(document.documentElement));
    return {
      stirring: {
        loading,
        scripted: sawScript,
        refreshes: document.querySelector(REFRESH) !== null,
        blank: sawScript && !showsText(),
        announces: window === window.top && hasNotice(),
        quietFor: performance.now() - Math.max(changedAt, navigation?.loadEventEnd ?? 0),
        builtFor: performance.now() - builtAt,
        animations: remaining.filter((left) => Number.isFinite(left) && left > 0).slice(0, 100),
      },
      refreshIn: refreshIn(navigation?.loadEventEnd || performance.now()),
      title: document.title.slice(0, 2000).toWellFormed(),
      contentType: document.contentType,
      httpStatus: navigation?.responseStatus || null,
    };
  };

  probe.answers.ShowsWaiting = () => {
    const lines = (document.body?.innerText ?? "").trim().split(/\s*\n\s*/);
    const saysSo = (/** @type {string} */ line) => line.length < 60 && (WAITING_WORD.test(line) || TRAILS_OFF.test(line));
    return lines[0] === "" || lines.some(saysSo) || probe.everywhere(WAITING).some(isShown);
  };

  probe.answers.IsAnimated = async () => {
    // The numbers of frame requests are the document's, so a gap between two of the probe's is the page's.
    const first = requestAnimationFrame(() => {});
    await new Promise((resolve) => setTimeout(resolve, SETTLED));
    const isDrawnByScript = requestAnimationFrame(() => {}) > first + 1 || performance.now() - changedAt < SETTLED;
    const isPlaying = [...document.querySelectorAll("video")].some((video) => !video.paused);
    const mayMove = document.querySelector("marquee, animate, animateTransform, img[src*='.gif' i]") !== null;
    return isDrawnByScript || isPlaying || mayMove || probe.roots().some((root) => root.getAnimations().some((animation) => animation.playState === "running"));
  };

  watch(document);
})();
