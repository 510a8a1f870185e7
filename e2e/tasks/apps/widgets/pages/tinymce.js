/* global tinymce */
import { page, record } from "../record.js";

page("Newsletter", "<textarea id=body></textarea>", () => ({ body: tinymce.activeEditor.getContent() }));
document.getElementById("body").value = record.body;

// It finds its theme and plugins from the address of its own script, so it is not bundled.
const script = Object.assign(document.createElement("script"), { src: "/tinymce/tinymce.min.js" });
script.onload = () =>
  tinymce.init({
    selector: "#body",
    license_key: "gpl",
    promotion: false,
    branding: false,
    plugins: "link lists table",
    toolbar: "blocks bold italic bullist link",
  });
document.head.append(script);
