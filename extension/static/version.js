// Part of the probe: whether the controls that were listed last are still as they were.

(() => {
  if (probe.answers.Version) return;

  /** These can change what is shown, and leave the markup as it is. */
  const EVENTS = "scroll focusin focusout pointermove keydown input toggle load transitionend animationend".split(" ");

  /** @type {{ name: string, measures: string, ended: AbortController } | null} */
  let version = null;

  /** What a script can change without any event. @param {(Document | ShadowRoot)[]} roots @returns {string} */
  function measure(roots) {
    const fields = roots.flatMap((root) => [...root.querySelectorAll("input, select, textarea")]).map((field) => ["value", "checked", "indeterminate"].map((name) => Reflect.get(field, name)));
    const sheets = roots.flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
    const rules = sheets.map((sheet) => [sheet.disabled, sheet.href ?? sheet.cssRules.length]);
    const undefinedElements = roots.map((root) => root.querySelectorAll(":not(:defined)").length);
    const layers = roots.map((root) => root.querySelectorAll(":popover-open").length);
    return JSON.stringify([location.href, innerWidth, innerHeight, scrollX, scrollY, document.documentElement.scrollHeight, fields, rules, undefinedElements, layers]);
  }

  probe.answers.Version = () => {
    const roots = probe.roots();
    if (version && !version.ended.signal.aborted && version.measures === measure(roots)) return version.name;
    version?.ended.abort();
    const ended = new AbortController();
    const end = () => ended.abort();
    const observer = new MutationObserver(end);
    ended.signal.addEventListener("abort", () => observer.disconnect());
    for (const root of roots) {
      observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
      for (const type of EVENTS) root.addEventListener(type, end, { capture: true, passive: true, signal: ended.signal });
    }
    version = { name: String(Math.random()), measures: measure(roots), ended };
    return version.name;
  };
})();
