import { javascript } from "@codemirror/lang-javascript";
import { basicSetup, EditorView } from "codemirror";
import { page, record } from "../record.js";

page("Fare rule", "<div id=editor></div>", () => ({ code: view.state.doc.toString() }));
const parent = document.getElementById("editor");
const view = new EditorView({ doc: record.code, extensions: [basicSetup, javascript()], parent });
