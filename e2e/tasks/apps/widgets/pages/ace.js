import ace from "ace-builds";
import "ace-builds/src-noconflict/mode-python.js";
import { page, record } from "../record.js";

page("Import script", "<div id=editor style='height: 300px'></div>", () => ({ code: editor.getValue() }));
const editor = ace.edit("editor", { value: record.code, mode: "ace/mode/python" });
