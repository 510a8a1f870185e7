import { Cascader, Checkbox, DatePicker, Form, Input, InputNumber, Select, Slider, Switch } from "antd";
import dayjs from "dayjs";
import { createElement as h } from "react";
import { createRoot } from "react-dom/client";
import { page, record } from "../record.js";

const options = (...values) => values.map((value) => ({ value, label: value }));
const EXTRAS = ["Power", "Water", "Wifi"];
const BERTHS = options("North pier", "South pier").map((pier) => ({ ...pier, children: options("Inner", "Outer") }));
let read;

function Booking() {
  const [form] = Form.useForm();
  const extras = Form.useWatch("extras", form) ?? [];
  read = () => ({ ...form.getFieldsValue(), arrival: form.getFieldValue("arrival").format("YYYY-MM-DD") });
  const field = (name, label, control, more) => h(Form.Item, { name, label, ...more }, control);
  const all = {
    checked: extras.length === EXTRAS.length,
    indeterminate: extras.length % EXTRAS.length > 0,
    onChange: (event) => form.setFieldValue("extras", event.target.checked ? EXTRAS : []),
  };
  return h(
    Form,
    { form, initialValues: { ...record, arrival: dayjs(record.arrival) } },
    field("boat", "Boat", h(Select, { options: options("Dinghy", "Ketch", "Sloop", "Trawler") })),
    field("berth", "Berth", h(Cascader, { options: BERTHS })),
    field("arrival", "Arrival", h(DatePicker, { inputReadOnly: true })),
    field("nights", "Nights", h(Slider, { min: 1, max: 30, ariaLabelForHandle: "Nights" })),
    field("length", "Length in metres", h(InputNumber, { precision: 2 })),
    field("reminder", "Reminder", h(Switch)),
    h(Checkbox, all, "All extras"),
    field("extras", "Extras", h(Checkbox.Group, { options: EXTRAS })),
    field("code", "Gate code", h(Input.OTP)),
  );
}

page("Berth booking", "<div id=root></div>", () => read());
createRoot(document.getElementById("root")).render(h(Booking));
