import Quill from "quill";
import "quill/dist/quill.snow.css";
import { page, record } from "../record.js";

page("Notice", "<div id=editor></div>", () => ({ body: quill.root.innerHTML }));
const quill = new Quill("#editor", { theme: "snow" });
quill.setContents(quill.clipboard.convert({ html: record.body }));
