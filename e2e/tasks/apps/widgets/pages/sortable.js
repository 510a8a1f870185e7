import Sortable from "sortablejs";
import { page, record } from "../record.js";

const card = (title) => `<li data-id="${title}" style="padding: 12px; border: 1px solid; cursor: move">${title}`;
const column = ([name, titles]) => `<section style="flex: 1"><h2>${name}</h2>
  <ul id="${name}" style="list-style: none; padding: 0; min-height: 60px">${titles.map(card).join("")}</ul></section>`;

page("Board", `<div style="display: flex; gap: 30px">${Object.entries(record).map(column).join("")}</div>`, () =>
  Object.fromEntries(lists.map((list) => [list.el.id, list.toArray()])),
);
const lists = [...document.querySelectorAll("ul")].map((list) => new Sortable(list, { group: "board", animation: 150 }));
