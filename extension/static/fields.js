// Part of the probe: a field's labels, and whether it holds a secret.

(() => {
  if (probe.fields) return;

  const MAX_SELECTION = 8000;
  const BUTTONS = new Set(["button", "submit", "reset"]);
  const SECRET_NAME =
    /passw|passcode|one-time-code|\bcc-|\bcc_?(num|exp)|card.?(n[uor]|code|exp)|credit.?card|cv[vc]|\bcsc\b|security.?code/i;

  /** @param {string} value @returns {boolean} */
  function isCardNumber(value) {
    const digits = value.replace(/[ -]/g, "");
    if (!/^\d{13,19}$/.test(digits)) return false;
    const doubled = [0, 2, 4, 6, 8, 1, 3, 5, 7, 9];
    const terms = [...digits].reverse().map((digit, i) => (i % 2 ? doubled[Number(digit)] : Number(digit)));
    return terms.reduce((sum, term) => sum + term) % 10 === 0;
  }

  /** A field's own `labels` searches the whole tree. @type {Map<Node, Map<Element | null, HTMLLabelElement[]>>} */
  const labelled = new Map();
  /** A password stays one while the page shows it in the clear. @type {WeakSet<Element>} */
  const passwords = new WeakSet();

  /** The person's secrets that were typed here, and the fields that were given a part of one. */
  const sealed = { /** @type {Set<string>} */ values: new Set(), /** @type {WeakSet<Element>} */ boxes: new WeakSet() };

  /** @type {Fields["seal"]} */
  function seal(fields, value) {
    sealed.values.add(value);
    for (const field of fields) sealed.boxes.add(field);
  }

  /** @type {Fields["isSealed"]} */
  const isSealed = (field) => field.value !== "" && (sealed.boxes.has(field) || sealed.values.has(field.value));

  /** @type {Fields["isPassword"]} */
  function isPassword(field) {
    if (field.type === "password") passwords.add(field);
    return passwords.has(field);
  }

  /** @param {Element} field @returns {HTMLLabelElement[]} */
  function labelsOf(field) {
    const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(field));
    if (labelled.size === 0) queueMicrotask(() => labelled.clear());
    if (!labelled.has(root)) labelled.set(root, Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
    return labelled.get(root)?.get(field) ?? [];
  }

  /**
   * The value of a password or card field never leaves the probe.
   * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} field @returns {boolean}
   */
  function isSecret(field) {
    if (BUTTONS.has(field.type)) return false;
    if (isPassword(field) || isSealed(field)) return true;
    const attributes = ["type", "autocomplete", "name", "id", "aria-label", "placeholder"];
    const names = attributes.map((name) => field.getAttribute(name));
    const labels = [...labelsOf(field), ...(field.ariaLabelledByElements ?? [])];
    const words = [...names, ...labels.map((label) => label.textContent)].join(" ");
    return SECRET_NAME.test(words) || isCardNumber(field.value) || probe.styles.isMasked(getComputedStyle(field));
  }

  /** @returns {string} What the person has selected, unless it is in a secret field. */
  function selection() {
    const selected = getSelection();
    // A selection inside a field is reported as standing just before the field.
    const ahead = selected?.isCollapsed ? selected.anchorNode?.childNodes[selected.anchorOffset] : null;
    const inSecret = [probe.focusedElement(), ahead].some(
      (node) => (node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement) && isSecret(node),
    );
    return inSecret ? "" : String(selected ?? "").slice(0, MAX_SELECTION).toWellFormed();
  }

  probe.fields = { buttons: BUTTONS, labelsOf, isSecret, isPassword, isSealed, seal };
  probe.answers.Selection = () => ({ text: selection(), isAside: /^i?frame$/.test(probe.focusedElement()?.localName ?? "") });
})();
