// Part of the probe: what each field holds and held, and the question that it answers.

(() => {
  if (probe.values) return;
  const { isField, numberOf, lineage } = probe.controls;
  const { isSecret, labelsOf } = probe.fields;

  /** In characters. */
  const MAX_GROUP = 120;
  const UNSENT = new Set(["button", "submit", "reset", "image"]);

  /** A secret's value stays here. Its serial number says when it has changed. @type {WeakMap<Element, [string, number]>} */
  const secrets = new WeakMap();
  /** What each held when it was first looked at, or last sent. @type {WeakMap<Element, string>} */
  let earlier = new WeakMap();

  /** @param {Field} field @returns {number} */
  function serialOf(field) {
    const [known, serial] = secrets.get(field) ?? ["", 0];
    if (known !== field.value) secrets.set(field, [field.value, serial + 1]);
    return field.value === "" ? 0 : serial + Number(known !== field.value);
  }

  /** @type {(element: Element | null | undefined) => string} */
  const wordsOf = (element) => (element instanceof HTMLElement ? element.innerText.replace(/\s+/g, " ").trim().slice(0, MAX_GROUP) : "");

  /** @type {(field: Element, type: string) => field is HTMLInputElement} */
  const isInput = (field, type) => field instanceof HTMLInputElement && field.type === type;

  /** @param {HTMLInputElement} radio @returns {HTMLInputElement[]} */
  function groupOf(radio) {
    if (radio.name === "") return [radio];
    const root = /** @type {Document} */ (radio.getRootNode());
    const named = /** @type {NodeListOf<HTMLInputElement>} */ (root.querySelectorAll(`input[type=radio i][name="${CSS.escape(radio.name)}"]`));
    return [...named].filter((other) => other.form === radio.form);
  }

  /** The words of what is chosen, for a field that sends something else. @param {Element} field @returns {string | null} */
  function choiceOf(field) {
    if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ label }) => label).join(", ");
    if (!isInput(field, "radio")) return null;
    const chosen = field.checked ? field : groupOf(field).find((radio) => radio.checked);
    return chosen ? wordsOf(labelsOf(chosen)[0]) || chosen.ariaLabel || chosen.value : "";
  }

  /** @param {Element} field @returns {string} */
  function valueOf(field) {
    if (!isField(field)) return /** @type {HTMLElement} */ (field).innerText;
    if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map(({ value }) => value).join(", ");
    if (!(field instanceof HTMLInputElement)) return field.value;
    if (field.type === "checkbox" || field.type === "radio") return field.checked ? field.value || "on" : "";
    return field.files ? [...field.files].map((file) => `${file.name} (${file.size} bytes)`).join(", ") : field.value;
  }

  /** @type {(field: Element) => boolean} */
  const holdsSecret = (field) => isField(field) && field.type !== "checkbox" && field.type !== "radio" && isSecret(field);

  /** What a box or a radio button is about, which its own label does not say. @param {Element} field @returns {string} */
  function groupWords(field) {
    if (!isInput(field, "radio") && !isInput(field, "checkbox")) return "";
    const holder = lineage(field).slice(1, 8).find((outer) => Element.prototype.matches.call(outer, "fieldset, [role=radiogroup], [role=group], tr, [role=row]"));
    if (!holder) return "";
    if (holder.matches("tr, [role=row]")) return wordsOf(holder);
    return holder.ariaLabel ?? wordsOf(holder.ariaLabelledByElements?.[0] ?? holder.querySelector("legend"));
  }

  /** @type {Values["note"]} */
  function note(fields) {
    for (const field of fields) {
      if (!earlier.has(field)) earlier.set(field, holdsSecret(field) ? "" : (choiceOf(field) ?? valueOf(field)));
    }
  }

  /** @type {Values["isTold"]} */
  function isTold(field) {
    if (!isField(field)) return field instanceof HTMLElement && field.isContentEditable;
    if (isInput(field, "checkbox")) return field.checked || earlier.get(field) !== "";
    return !UNSENT.has(field.type) && !(field instanceof HTMLInputElement && field.type === "radio" && !field.checked);
  }

  /** @type {Values["describe"]} */
  function describe(field) {
    const attribute = (/** @type {string} */ name) => (field.getAttribute(name) ?? "").toWellFormed();
    const facts = {
      node: numberOf(field),
      name: attribute("name"),
      hints: ["id", "autocomplete", "placeholder"].map(attribute).join(" "),
      kind: isField(field) ? field.type : "textarea",
      shown: field.checkVisibility(),
      disabled: field.matches(":disabled"),
    };
    if (holdsSecret(field)) return { ...facts, secret: serialOf(/** @type {Field} */ (field)) };
    const [value, choice, before] = [valueOf(field), choiceOf(field), earlier.get(field)];
    const was = before === (choice ?? value) ? undefined : before?.toWellFormed();
    return { ...facts, value: value.toWellFormed(), choice: choice?.toWellFormed(), was, group: groupWords(field).toWellFormed() };
  }

  probe.values = { note, isTold, describe };
  probe.answers.Forget = () => void (earlier = new WeakMap());
})();
