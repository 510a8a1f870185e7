// TodoMVC keeps its list in the browser's storage. This fills that, and copies each change to the server.
import { record, store } from "../record.js";

const todos = (titles, completed) => titles.map((title) => ({ id: title, title, completed }));
localStorage.setItem("react-todos", JSON.stringify([...todos(record.open, false), ...todos(record.done, true)]));

const setItem = Storage.prototype.setItem;
let stored = Promise.resolve();
Storage.prototype.setItem = function (key, json) {
  setItem.call(this, key, json);
  const titles = (completed) => JSON.parse(json).filter((todo) => todo.completed === completed).map((todo) => todo.title);
  stored = stored.then(() => store({ open: titles(false), done: titles(true) }));
};
