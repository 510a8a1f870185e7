// The record that the server put into this page, and the way back.

const holder = document.getElementById("record");

export const record = JSON.parse(holder.textContent);

export function store(changed) {
  return fetch("/records", { method: "POST", body: JSON.stringify({ [holder.dataset.name]: changed }) });
}

/** Draws the page around `html`. Its button stores what `read` gives. */
export function page(title, html, read) {
  document.title = title;
  document.body.style = "font-family: sans-serif; max-width: 860px; margin: 20px auto";
  const footer = "<p><button id=save>Save</button> <span id=status role=status></span>";
  document.body.insertAdjacentHTML("beforeend", `<main><h1>${title}</h1>${html}${footer}</main>`);
  document.getElementById("save").onclick = async () => {
    await store(read());
    document.getElementById("status").textContent = "Saved";
  };
}
