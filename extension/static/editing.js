// Part of the probe: the text of a field or an editor, and the selection in it.
// extension/src/worker/act/fill/ sends these messages.

(() => {
  if (probe.editing) return;
  const { answers, nextFrame, focusedElement } = probe;
  const { need, lineage, isField } = probe.controls;
  const { faceOf } = probe.widgets;

  const FORMATTING = `a[href], b, strong, i, em, u, s, code, sub, sup, h1, h2, h3, h4, h5, h6, li, blockquote, table, img[src], video, iframe,
    [style*=font-weight], [style*=font-style], [style*=text-decoration]`;

  /** Its text, with a line for each block, and where each text node starts in it. @param {Element} editor */
  function spell(editor) {
    /** @type {[Text, number][]} */ const starts = [];
    let text = "";
    /** @param {Node} node */
    function add(node) {
      if (node instanceof Text) {
        if (!/\S/.test(node.data) && /(^|\n)$/.test(text)) return;
        starts.push([node, text.length]);
        text += node.data;
      } else if (node instanceof Element && !node.matches("textarea, [aria-hidden=true], [contenteditable=false]")) {
        const { display, visibility } = getComputedStyle(node);
        if (display === "none" || visibility !== "visible") return;
        const endLine = () => (text += display.startsWith("inline") || /(^|\n)$/.test(text) ? "" : "\n");
        endLine();
        if (node instanceof HTMLBRElement) text += "\n";
        node.childNodes.forEach(add);
        endLine();
      }
    }
    editor.childNodes.forEach(add);
    return { text: text.replace(/\n+$/, ""), starts };
  }

  /** @type {Editing["holding"]} */
  function holding(elements, wanted) {
    const face = elements[0] instanceof HTMLTextAreaElement ? faceOf(elements[0]) : null;
    const text = face ? spell(face).text : elements.map((element) => (isField(element) ? element.value : spell(element).text)).join("");
    const isSecret = elements.some((element) => isField(element) && probe.fields.isSecret(element));
    // An editor draws only the lines near the view.
    const isPart = face !== null || (!isField(elements[0]) && elements[0].scrollHeight > 2 * innerHeight);
    return { text: isSecret ? null : text.toWellFormed(), same: text === wanted, isPart };
  }

  /** Selects all its text, or a span of it. @param {Element} element @param {[number, number] | null} span @returns {boolean} Whether that has formatting. */
  function select(element, span) {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      if (span) element.setSelectionRange(...span);
      else element.select();
      return false;
    }
    const range = document.createRange();
    range.selectNodeContents(element);
    const { starts } = spell(element);
    const first = span && starts.findLast(([, start]) => start <= span[0]);
    const last = span && (starts.findLast(([, start]) => start < span[1]) ?? first);
    if (span && first && last) {
      range.setStart(first[0], Math.min(span[0] - first[1], first[0].length));
      range.setEnd(last[0], Math.min(span[1] - last[1], last[0].length));
    }
    getSelection()?.removeAllRanges();
    getSelection()?.addRange(range);
    return range.cloneContents().querySelector(FORMATTING) !== null;
  }

  /** @param {Element} element @returns {Promise<boolean>} Whether it has the focus. */
  async function focus(element) {
    if (focusedElement() !== element || !document.hasFocus()) {
      /** @type {HTMLElement} */ (element).focus();
      // A mask or an editor places the caret once it has the focus.
      await new Promise((resolve) => setTimeout(resolve));
    }
    const focused = focusedElement();
    return document.hasFocus() && focused !== null && lineage(focused).includes(element);
  }

  answers.Focus = ({ node }) => {
    probe.guests.keepOut();
    return focus(need(node));
  };

  answers.Select = async ({ node, span }) => {
    const element = need(node);
    if (!(await focus(element))) return null;
    const losesFormatting = select(element, span);
    // An editor learns of the selection by an event.
    if (!isField(element)) await nextFrame();
    return losesFormatting;
  };

  answers.Deselect = () => getSelection()?.removeAllRanges();

  answers.ReadBack = ({ node, wanted }) => holding([need(node)], wanted);

  // These events are made here, so the person's clipboard has no part in them.
  answers.Paste = ({ node, text }) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    return !need(node).dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }));
  };

  answers.ReadSelected = async ({ node }) => {
    const field = need(node);
    await nextFrame();
    const clipboardData = new DataTransfer();
    field.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true }));
    return (clipboardData.getData("text/plain") || field.value.slice(field.selectionStart, field.selectionEnd)).toWellFormed() || null;
  };

  /** @param {Element} field */
  function announce(field) {
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  }

  answers.Enter = ({ node, value }) => {
    const field = need(node);
    if (typeof value === "string") {
      // A value that the browser cannot read would empty the field.
      const trial = Object.assign(document.createElement("input"), { type: field.type, value });
      if (trial.value === "" && value !== "") return;
      field.value = value;
    } else {
      [...field.options].forEach((option, index) => (option.selected = value.includes(index)));
    }
    announce(field);
  };

  answers.Attach = ({ node, name, mediaType, base64 }) => {
    const { chosen } = probe.editing;
    const field = chosen && probe.controls.numberOf(chosen) === node ? chosen : need(node);
    const transfer = new DataTransfer();
    for (const file of field.multiple ? field.files : []) if (file.name !== name) transfer.items.add(file);
    const bytes = atob(base64);
    const content = new Uint8Array(bytes.length).map((_, index) => bytes.charCodeAt(index));
    transfer.items.add(new File([content], name, { type: mediaType }));
    field.files = transfer.files;
    const isHeld = field.files.length > 0;
    announce(field);
    return isHeld;
  };

  /** The plain field that was last filled, and what it held then. @type {[Field, string] | null} */
  let filled = null;

  /** @type {Editing["rewritten"]} */
  function rewritten(entered) {
    const [field, was] = filled ?? [];
    const hasLeft = field !== undefined && field !== entered && field !== focusedElement();
    if (hasLeft) filled = null;
    // Choosing a suggestion is meant to change its field.
    if (entered && isField(entered) && entered.role !== "combobox") filled = [entered, entered.value];
    if (!hasLeft || was === undefined || field.value === was || field.value === "" || probe.fields.isSecret(field)) return null;
    const name = probe.fields.labelsOf(field)[0]?.innerText.trim() || field.ariaLabel || field.name;
    return { name: name.slice(0, 100).toWellFormed(), was: was.toWellFormed(), now: field.value.toWellFormed() };
  }

  probe.answers.Pause = ({ milliseconds }) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  probe.editing = { rewritten, holding, chosen: null };
})();
