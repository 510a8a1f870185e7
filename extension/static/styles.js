// Part of the probe: what an element's styles do to how it is seen.
// `Style` in shared/src/page/facts.rs reads what it writes.

(() => {
  if (probe.styles) return;

  const CLEAR = "rgba(0, 0, 0, 0)";
  /** @type {[string, null]} */ const NO_INK = [CLEAR, null];
  /** These have a box of their own, even when they are inline. */
  const REPLACED = new Set("img video audio canvas iframe frame object embed fencedframe input select textarea button".split(" "));

  /** @type {OffscreenCanvasRenderingContext2D | null} */
  let canvas = null;

  /** @param {string} css @returns {Quad} */
  function colour(css) {
    const plain = /^rgba?\(([\d.]+), ([\d.]+), ([\d.]+)(?:, ([\d.]+))?\)/.exec(css);
    if (plain) return [Number(plain[1]), Number(plain[2]), Number(plain[3]), Number(plain[4] ?? 1)];
    // Painting it converts any other colour space.
    canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    if (!canvas) return [0, 0, 0, 1];
    canvas.reset();
    canvas.fillStyle = css.slice(0, css.indexOf(")") + 1);
    canvas.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
    return [red, green, blue, alpha / 255];
  }

  /** @param {string} image @returns {string | null} The colour of a gradient that has only one. */
  function flatColour(image) {
    if (!image.includes("gradient(") || image.includes("url(")) return null;
    const stops = new Set(image.match(/\b(rgba?|color|(ok)?l(ab|ch))\([^)]*\)/g));
    return stops.size === 1 ? [...stops][0] : null;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} css @returns {boolean} */
  function facesAway(element, css) {
    let away = new DOMMatrix(css.transform).m33 < 0;
    for (let outer = element.parentElement; outer; outer = outer.parentElement) {
      const { transform, transformStyle } = getComputedStyle(outer);
      if (transformStyle !== "preserve-3d") break;
      if (new DOMMatrix(transform).m33 < 0) away = !away;
    }
    return away;
  }

  /** @param {CSSStyleDeclaration} css @returns {number} Whatever property sets it. */
  function opacityOf(css) {
    const mask = flatColour(css.maskImage);
    return Number(css.opacity) * (mask ? colour(mask)[3] : 1);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} css @returns {[string, string | null]} Its letters' fill and outline. */
  function inkOf(element, css) {
    const { textShadow } = css;
    const shadow = textShadow === "none" ? null : textShadow;
    if (element instanceof SVGElement) {
      const filled = css.fill !== "none" && Number(css.fillOpacity) > 0.05;
      return [filled ? css.fill : CLEAR, css.stroke === "none" ? shadow : css.stroke];
    }
    const stroked = css.webkitTextStrokeWidth !== "0px";
    return [css.webkitTextFillColor, stroked ? css.webkitTextStrokeColor : shadow];
  }

  /**
   * A transformed or contained box holds the positioned boxes inside it, as a relative one would.
   * @param {Element} element @param {CSSStyleDeclaration} css @param {boolean} clips @returns {string}
   */
  function positionOf(element, css, clips) {
    const { position } = css;
    if (position === "fixed" && element instanceof HTMLElement && element.offsetParent) return "absolute";
    const holds = position === "static" && clips && (css.transform !== "none" || css.contain !== "none");
    return holds ? "relative" : position;
  }

  /**
   * Each read costs, so what cannot apply is left at its initial value.
   * @param {Element} element @param {CSSStyleDeclaration} css @param {string} display @param {string} tag @param {Holds} holds
   */
  function computed(element, css, display, tag, holds) {
    const isBox = display !== "inline" || REPLACED.has(tag) || !(element instanceof HTMLElement);
    const { backgroundImage: image, backgroundColor } = css;
    const flat = image !== "none" && css.backgroundSize === "auto" ? flatColour(image) : null;
    const fills = flat !== null && colour(flat)[3] === 1;
    let overflow = isBox ? css.overflow : "visible";
    if (isBox && overflow === "visible" && /paint|strict|content/.test(css.contain)) overflow = "clip";
    const position = positionOf(element, css, overflow !== "visible");
    const hasWords = holds === "words";
    const ink = hasWords ? inkOf(element, css) : NO_INK;
    // A masked field is on view, and its value is never read.
    const isDotted = hasWords && tag !== "input" && tag !== "textarea" && isMasked(css);
    return {
      display,
      position,
      overflow,
      ink: ink[0],
      outline: ink[1],
      backgroundImage: image !== "none" && !fills,
      background: fills ? flat : backgroundColor,
      backgroundClip: image === "none" && backgroundColor === CLEAR ? "border-box" : css.backgroundClip,
      zIndex: (isBox || position !== "static" ? parseInt(css.zIndex) : 0) || 0,
      visibility: isDotted ? "hidden" : css.visibility,
      contentVisibility: isBox ? css.contentVisibility : "visible",
      opacity: isBox && css.backfaceVisibility === "hidden" && facesAway(element, css) ? 0 : opacityOf(css),
      filter: css.filter,
      float: isBox ? css.float : "none",
      clip: position === "static" ? "auto" : css.clip,
      clipPath: css.clipPath,
      fontSize: (hasWords ? parseFloat(css.fontSize) : 0) || 0,
      whiteSpaceCollapse: holds === "nothing" ? "collapse" : css.whiteSpaceCollapse,
      textTransform: holds === "nothing" ? "none" : css.textTransform,
      textDecorationLine: css.textDecorationLine,
      verticalAlign: display.startsWith("inline") ? css.verticalAlign : "baseline",
      listStyleType: display.includes("list-item") ? css.listStyleType : "",
      fontFamily: hasWords ? css.fontFamily.split(",", 1)[0].slice(0, 100).toWellFormed() : "",
    };
  }

  /** @type {Styles["table"]} */
  function table() {
    /** @type {object[]} */ const styles = [];
    /** @type {Map<string, StyleEntry>} */ const known = new Map();
    /** @type {StyleTable["intern"]} */
    function intern(element, css, display, tag, holds) {
      const style = computed(element, css, display, tag, holds);
      const key = Object.values(style).join();
      let entry = known.get(key);
      if (!entry) {
        const background = colour(style.background);
        const outline = style.outline && colour(style.outline);
        const [overflowX, overflowY = overflowX] = style.overflow.split(" ");
        const clips = style.overflow !== "visible";
        const cut = style.clip !== "auto" || style.clipPath !== "none";
        const boxed = clips || cut || style.backgroundImage || background[3] > 0 || style.contentVisibility === "auto";
        const cutsLines = overflowY === "hidden" || overflowY === "clip";
        entry = { index: styles.length, boxed, clips, cutsLines, position: style.position };
        styles.push({ ...style, overflowX, overflowY, ink: colour(style.ink), outline, background });
        known.set(key, entry);
      }
      return entry;
    }
    return { styles, intern };
  }

  /** Whether its letters are shown as dots. @param {CSSStyleDeclaration} css @returns {boolean} */
  const isMasked = (css) => /disc|circle|square/.test(css.getPropertyValue("-webkit-text-security"));

  /** Icons and underlines are too small to be behind its text. @param {Element} element @returns {boolean} */
  const isDecorated = (element) =>
    ["::before", "::after"].some((pseudo) => {
      const css = getComputedStyle(element, pseudo);
      if (css.content === "none") return false;
      const paints = css.backgroundImage !== "none" || colour(css.backgroundColor)[3] > 0;
      return paints && parseFloat(css.height) >= 8 && parseFloat(css.width) >= element.clientWidth / 4;
    });

  /** Whether its background fills its bounding box, unblended. @param {CSSStyleDeclaration} css @returns {boolean} */
  const isSolid = (css) =>
    [css.transform, css.rotate, css.maskImage, css.clipPath, css.filter].every((value) => value === "none") &&
    css.borderRadius === "0px" &&
    css.backgroundClip === "border-box" &&
    css.mixBlendMode === "normal";

  /**
   * Everything that scrolling can bring into `box`. Some layouts scroll towards their start.
   * @param {Element} element @param {Quad} box @param {CSSStyleDeclaration} css @returns {Quad}
   */
  function reach(element, box, css) {
    const [left, top] = [box[0] - element.scrollLeft, box[1] - element.scrollTop];
    const [width, height] = [element.scrollWidth, element.scrollHeight];
    const reversed = css.flexDirection.endsWith("reverse");
    const leftwards = reversed || css.direction === "rtl" || css.writingMode === "vertical-rl";
    const right = left + Math.max(width, box[2] - box[0]);
    const bottom = top + Math.max(height, box[3] - box[1]);
    const start = leftwards ? left + element.clientWidth - width : left;
    return [start || 0, (reversed ? top - height : top) || 0, right || 0, bottom || 0];
  }

  /** @param {Element} root @returns {boolean} */
  function isDark(root) {
    const declared = getComputedStyle(root).colorScheme;
    const meta = document.querySelector("meta[name=color-scheme]")?.getAttribute("content");
    const schemes = declared === "normal" ? (meta ?? "") : declared;
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches;
    return schemes.includes("dark") && (preferred || !schemes.includes("light"));
  }

  probe.styles = { table, isMasked, isDecorated, isSolid, reach, isDark };
})();
