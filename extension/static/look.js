// Part of the probe: what a copy of the page needs beside its markup.
// shared/src/page/look.rs reads what it writes.

(() => {
  if (probe.look) return;

  /** In characters, of all sheets and of all canvases. */
  const MAX_SHEETS = 12_000_000;
  const MAX_PAINTED = 12_000_000;
  const MAX_SPRITES = 20;
  /** A property that the browser cannot write out. */
  const LOST = /[a-z]: (!important)?;/;
  const INITIATORS = new Set(["css", "img", "image", "input", "video", "body", "table", "td"]);
  const SIZED = new Set(["img", "canvas", "video", "object", "embed"]);

  /** The files that `<use>` elements draw from. @type {Map<string, Document | null>} */
  const sprites = new Map();

  /** @type {(address: string) => URL | null} */
  const parsed = (address) => (URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : null);

  /**
   * The browser's own copy. For another origin it asks again if there is none, without a login.
   * @param {string} url @returns {Promise<Response | null>}
   */
  async function cached(url) {
    const isOwn = new URL(url).origin === self.origin;
    const options = isOwn ? { cache: "only-if-cached", mode: "same-origin" } : { cache: "force-cache", credentials: "omit" };
    const signal = AbortSignal.timeout(2000);
    const response = await fetch(url, /** @type {RequestInit} */ ({ ...options, signal })).catch(() => null);
    return response?.ok ? response : null;
  }

  /** @param {Element} use @returns {[string, string] | null} The other file that it draws from, and the id there. */
  function spriteOf(use) {
    const href = use instanceof SVGUseElement ? use.href.baseVal : "";
    const url = href.startsWith("#") ? null : parsed(href);
    return url?.hash && url.origin === self.origin ? [url.href.slice(0, -url.hash.length), url.hash.slice(1)] : null;
  }

  /** @type {Look["prepare"]} */
  async function prepare() {
    const files = new Set([...document.getElementsByTagName("use")].flatMap((use) => spriteOf(use)?.[0] ?? []));
    const read = async (/** @type {string} */ url) => {
      const text = await (await cached(url))?.text();
      sprites.set(url, text ? new DOMParser().parseFromString(text, "image/svg+xml") : null);
    };
    await Promise.allSettled([...files].filter((url) => !sprites.get(url)).slice(0, MAX_SPRITES).map(read));
  }

  /** @param {CSSStyleSheet} sheet @returns {CSSRule[] | null} */
  function rulesOf(sheet) {
    try {
      return [...sheet.cssRules];
    } catch {
      // Another origin's sheet cannot be read.
      return null;
    }
  }

  /** @type {(rules: CSSRule[]) => string} */
  const written = (rules) => rules.map((rule) => rule.cssText).join("\n");

  /** Whether no script has changed what `source` said. @param {string} source @param {CSSRule[]} rules */
  function isUnchanged(source, rules) {
    const fresh = new CSSStyleSheet();
    fresh.replaceSync(source);
    return written([...fresh.cssRules]) === written(rules.filter((rule) => !(rule instanceof CSSImportRule)));
  }

  /** @param {HTMLCanvasElement | HTMLVideoElement} element @returns {string | undefined} */
  function painted(element) {
    try {
      if (element instanceof HTMLCanvasElement) return element.toDataURL();
      const canvas = Object.assign(document.createElement("canvas"), { width: element.videoWidth, height: element.videoHeight });
      canvas.getContext("2d")?.drawImage(element, 0, 0);
      return canvas.toDataURL("image/jpeg");
    } catch {
      // It shows something of another origin.
      return undefined;
    }
  }

  /** @type {Look["start"]} */
  function start(hasPictures) {
    /** @type {object[]} */ const sheets = [];
    /** @type {Map<CSSStyleSheet | string, number>} */ const places = new Map();
    /** @type {Set<Element>} */ const borrowed = new Set();
    /** Those of which no text has every value. @type {Set<number>} */ const lossy = new Set();
    /** @type {Map<Node, Map<Element, Set<string>>>} */ const losses = new Map();
    let [sheetsLeft, paintLeft] = [MAX_SHEETS, hasPictures ? MAX_PAINTED : 0];

    /** @param {CSSStyleSheet} sheet @returns {number} */
    function placeOf(sheet) {
      const known = places.get(sheet);
      if (known !== undefined) return known;
      const [rules, { href, ownerNode: owner }] = [rulesOf(sheet), sheet];
      let text = rules && written(rules);
      const isLossy = text !== null && LOST.test(text);
      const source = isLossy && !href ? owner?.textContent : null;
      if (source && rules && isUnchanged(source, rules)) text = source;
      const place = places.get(`${href} ${text}`) ?? sheets.length;
      places.set(sheet, place).set(`${href} ${text}`, place);
      if (place < sheets.length) return place;
      if (isLossy && !href && text !== source) lossy.add(place);
      if (text && text.length > sheetsLeft) text = null;
      sheetsLeft -= text?.length ?? 0;
      const isAnonymous = owner instanceof HTMLLinkElement && owner.crossOrigin === "anonymous";
      sheets.push({ href, rules: text?.toWellFormed(), isLossy, isAnonymous });
      for (const rule of rules ?? []) if (rule instanceof CSSImportRule && rule.styleSheet) placeOf(rule.styleSheet);
      return place;
    }

    /** The properties that the elements of a tree get from rules that cannot be written out. @param {Document | ShadowRoot} root */
    function lostIn(root) {
      const lost = losses.get(root) ?? new Map();
      if (losses.has(root)) return lost;
      losses.set(root, lost);
      const visit = (/** @type {CSSRule} */ rule) => {
        if (rule instanceof CSSStyleRule) {
          const names = [...rule.style].filter((name) => !name.startsWith("--") && rule.style.getPropertyValue(name) === "");
          const found = names.length > 0 && CSS.supports(`selector(:is(${rule.selectorText}))`) ? root.querySelectorAll(`:is(${rule.selectorText})`) : [];
          for (const element of found) lost.set(element, new Set([...(lost.get(element) ?? []), ...names]));
        } else if (rule instanceof CSSGroupingRule) [...rule.cssRules].forEach(visit);
      };
      for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) if (!sheet.href && lossy.has(placeOf(sheet))) rulesOf(sheet)?.forEach(visit);
      return lost;
    }

    /** @param {Element} element @returns {string | undefined} */
    function pictureOf(element) {
      if (element instanceof HTMLImageElement) return element.complete && element.naturalWidth > 0 ? element.currentSrc : undefined;
      if (element instanceof SVGImageElement) return parsed(element.href.baseVal)?.href;
      if (element instanceof HTMLInputElement) return element.type === "image" ? element.src : undefined;
      const isPlaying = element instanceof HTMLVideoElement && element.readyState >= 2 && (!element.poster || element.currentTime > 0);
      if (isPlaying || element instanceof HTMLCanvasElement) {
        const picture = paintLeft > 0 ? painted(/** @type {HTMLCanvasElement | HTMLVideoElement} */ (element)) : undefined;
        paintLeft -= picture?.length ?? 0;
        return picture;
      }
      if (element instanceof HTMLVideoElement) return element.poster || undefined;
      const background = Element.prototype.getAttribute.call(element, "background");
      return background ? parsed(background)?.href : undefined;
    }

    return {
      note(element, tag, css, facts) {
        const sheet = tag === "style" || tag === "link" ? /** @type {HTMLLinkElement} */ (element).sheet : null;
        const isAlternative = element instanceof HTMLLinkElement && element.relList.contains("alternate");
        if (sheet && !sheet.disabled && !isAlternative) facts.sheet = placeOf(sheet);
        if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) facts.assigned = true;
        // What is hidden at this width may show at another.
        const picture = css || tag === "img" ? pictureOf(element)?.toWellFormed() : undefined;
        if (!css) return void (picture && (facts.drawn = { picture }));
        const lost = [...(lostIn(/** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element))).get(element) ?? [])];
        const isOnTop = (tag === "dialog" || facts.attrs.some(([name]) => name === "popover")) && Element.prototype.matches.call(element, ":modal, :popover-open");
        // A list is as wide as its longest option, and the copy has only the chosen one.
        const isSized = SIZED.has(tag) || (tag === "select" && String(element.computedStyleMap().get("width")) === "auto");
        if (!picture && !isOnTop && !isSized && lost.length === 0) return;
        if (isOnTop) facts.rect ??= probe.edges(element.getBoundingClientRect());
        const restored = lost.map((name) => `;${name}:${css.getPropertyValue(name)}`);
        // Without scripts a canvas is a plain element, and an inline one has no size.
        if (tag === "canvas" && css.display === "inline") restored.push(";display:inline-block");
        facts.drawn = {
          picture,
          filedAs: element instanceof HTMLImageElement && (element.srcset !== "" || element.currentSrc !== element.src) ? element.src.toWellFormed() : undefined,
          size: isSized || isOnTop ? [css.width, css.height] : undefined,
          backdrop: isOnTop ? getComputedStyle(element, "::backdrop").backgroundColor : undefined,
          restored: restored.join("").toWellFormed(),
        };
      },
      borrow(use, attrs) {
        const [file, id] = spriteOf(use) ?? [];
        const symbol = file && id ? sprites.get(file)?.getElementById(id) : null;
        if (!symbol) return [];
        for (const attribute of attrs) if (attribute[0].endsWith("href")) attribute[1] = `#${id}`;
        if (borrowed.has(symbol)) return [];
        borrowed.add(symbol);
        return [symbol];
      },
      adopted: (root) => root.adoptedStyleSheets.filter((sheet) => !sheet.disabled).map((sheet) => [placeOf(sheet), sheet.media.mediaText]),
      finish() {
        const entries = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
        const loads = entries
          .filter((entry) => INITIATORS.has(entry.initiatorType) && entry.responseStatus < 400)
          .filter((entry) => entry.initiatorType !== "video" || /\.(png|jpe?g|webp|avif|gif)\b/i.test(entry.name))
          .map((entry) => ({ url: entry.name, isOpaque: entry.responseStatus === 0, isBySheet: entry.initiatorType === "css" }));
        const isLoose = /transitional|frameset/i.test(document.doctype?.publicId ?? "");
        const mode = document.compatMode === "BackCompat" ? "quirks" : isLoose ? "almostStandard" : "standard";
        return { base: document.baseURI.toWellFormed(), mode, sheets, loads };
      },
    };
  }

  /** @param {Blob} blob @returns {Promise<string>} */
  const encoded = (blob) =>
    new Promise((resolve) => {
      const reader = new FileReader();
      reader.onloadend = () => resolve(String(reader.result).split(";base64,").pop() ?? "");
      reader.readAsDataURL(blob);
    });

  probe.look = { prepare, start };
  probe.answers.Cached = ({ urls, maxFile, maxAll }) =>
    Promise.all(
      urls.map(async (url) => {
        const blob = await (await cached(url))?.blob().catch(() => null);
        if (!blob || blob.size > Math.min(maxFile, maxAll)) return null;
        maxAll -= blob.size;
        return encoded(blob);
      }),
    );
})();
