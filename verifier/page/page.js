// The page that `waybill verifier` writes. Every check and all its markup are the verifier's, in Rust.
import { initSync, Inspected } from "./verifier.js";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const [chooser, key] = [/** @type {HTMLInputElement} */ (byId("bundle")), /** @type {HTMLTextAreaElement} */ (byId("key"))];
const viewer = /** @type {HTMLDialogElement} */ (byId("viewer"));
const compiled = WebAssembly.compile(Uint8Array.from(atob(byId("module").textContent), (c) => c.charCodeAt(0)));
const ready = compiled.then((module) => initSync({ module }));

/** @type {Inspected | null} */ let inspected = null;
/** @type {string[]} */ const pictures = [];
let latest = 0;

/** @param {string} name @returns {string} */
function pictureOf(name) {
  pictures.push(URL.createObjectURL(new Blob([inspected?.file(name) ?? ""], { type: "image/png" })));
  return pictures[pictures.length - 1];
}

const inView = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inView.unobserve(target);
    if (target instanceof HTMLImageElement) target.src = pictureOf(target.dataset.file ?? "");
  }
});

/** @param {number} delay In milliseconds, for a key that is still being typed. */
async function check(delay) {
  const [file, own] = [chooser.files?.[0], ++latest];
  inView.disconnect();
  pictures.splice(0).forEach(URL.revokeObjectURL);
  byId("report").replaceChildren();
  byId("standing").textContent = file ? "Checking…" : "";
  if (!file) return;
  try {
    const [bytes] = await Promise.all([file.arrayBuffer(), ready, new Promise((resolve) => setTimeout(resolve, delay))]);
    if (own !== latest) return;
    inspected?.free();
    inspected = null;
    inspected = new Inspected(new Uint8Array(bytes), key.value);
    Object.assign(byId("key-problem"), { textContent: inspected.keyProblem(), hidden: !inspected.keyProblem() });
    byId("report").innerHTML = inspected.report() ?? "";
    byId("standing").innerHTML = inspected.standing();
    for (const picture of document.querySelectorAll("img[data-file]")) inView.observe(picture);
  } catch (error) {
    if (own !== latest) return;
    byId("standing").textContent = `Not checked: this browser could not read the file, which may be too large for it. Try a computer, or the waybill command. (${error})`;
  }
}

/** @param {Document | ShadowRoot} root @returns {Element | null} The first mark of a view, however deep. */
function markIn(root) {
  const inner = [...root.querySelectorAll("*")].flatMap((one) => one.shadowRoot ?? /** @type {HTMLIFrameElement} */ (one).contentDocument ?? []);
  return root.querySelector("waybill-at + mark, .anchor + mark") ?? inner.map(markIn).find(Boolean) ?? null;
}

/** @param {string} name @returns {HTMLElement} */
function frameOf(name) {
  const frame = Object.assign(document.createElement("iframe"), { title: "The saved page" });
  // It runs no script. Its origin lets this page scroll it.
  frame.sandbox.add("allow-same-origin");
  frame.srcdoc = inspected?.view(name) ?? "This capture cannot be shown.";
  frame.addEventListener("load", () => {
    // A copy's links lead nowhere.
    frame.contentDocument?.addEventListener("click", (event) => event.composedPath().some((one) => /** @type {Element} */ (one).localName === "a") && event.preventDefault());
    if (frame.contentDocument) markIn(frame.contentDocument)?.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  });
  return frame;
}

byId("report").addEventListener("click", (event) => {
  const { view, file } = /** @type {Element} */ (event.target).closest("a")?.dataset ?? {};
  if (!view && !file) return;
  event.preventDefault();
  // So that the browser's Back closes it. A frame that was there first would take that step for itself.
  history.pushState("viewing", "");
  byId("viewed").replaceChildren(view ? frameOf(view) : Object.assign(new Image(), { src: pictureOf(file ?? ""), alt: "The picture at full size", tabIndex: 0 }));
  viewer.showModal();
});
addEventListener("popstate", () => history.state || viewer.close());
byId("close").addEventListener("click", () => viewer.close());
viewer.addEventListener("close", () => {
  if (viewer.open) return;
  byId("viewed").replaceChildren();
  history.replaceState(null, "");
});
chooser.addEventListener("change", () => check(30));
key.addEventListener("input", () => check(400));
void check(0);
