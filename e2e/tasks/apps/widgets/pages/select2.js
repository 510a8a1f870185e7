import $ from "jquery";
import select2 from "select2";
import "select2/dist/css/select2.css";
import { page, record } from "../record.js";

const fields = `<p><label for=port>Port</label> <select id=port></select>
  <p><label for=cargo>Cargo</label> <select id=cargo multiple></select>`;
page("Shipment", fields, () => ({ port: $("#port").val(), cargo: $("#cargo").val() }));

select2(window, $);
const choices = { port: ["Bergen", "Cork", "Lisbon", "Porto", "Portsmouth"], cargo: ["Coal", "Grain", "Salt", "Timber"] };
for (const [id, data] of Object.entries(choices)) {
  $(`#${id}`).select2({ data, width: "300px" }).val(record[id]).trigger("change");
}
