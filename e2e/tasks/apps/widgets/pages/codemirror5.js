import CodeMirror from "codemirror5";
import "codemirror5/lib/codemirror.css";
import "codemirror5/mode/css/css.js";
import { page, record } from "../record.js";

page("Site styles", "<div id=editor></div>", () => ({ code: editor.getValue() }));
const options = { value: record.code, mode: "css", lineNumbers: true };
const editor = CodeMirror(document.getElementById("editor"), options);
