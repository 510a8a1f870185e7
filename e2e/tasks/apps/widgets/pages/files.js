import { Button, Dropdown, Popconfirm, Table, Tree } from "antd";
import { createElement as h, Fragment, useState } from "react";
import { createRoot } from "react-dom/client";
import { page, record } from "../record.js";

const node = (title, children) => ({ key: title, title, children: children?.map((child) => node(child)) });
const TEAMS = [node("Office", ["Accounts", "Bookings"]), node("Quay", ["Cranes", "Pilots"])];
let read;

function Files() {
  const [files, setFiles] = useState(record);
  read = () => files;
  const change = (changes) => setFiles({ ...files, ...changes });
  const without = (name) => files.names.filter((other) => other !== name);
  const archive = (name) => change({ names: without(name), archived: [...files.archived, name] });
  const menu = (name) => ({ items: [{ key: "archive", label: "Archive", onClick: () => archive(name) }] });
  const named = (name) => h(Dropdown, { menu: menu(name), trigger: ["contextMenu"] }, h("div", null, name));
  const remove = (name) =>
    h(Popconfirm, { title: "Delete this file?", onConfirm: () => change({ names: without(name) }) }, h(Button, null, "Delete"));
  const layouts = ["Compact", "Roomy"].map((layout) => ({ key: layout, label: layout, onClick: () => change({ layout }) }));
  return h(
    Fragment,
    null,
    h(Dropdown, { menu: { items: [{ key: "layout", label: "Layout", children: layouts }] } }, h(Button, null, "View")),
    h(Table, {
      rowKey: "name",
      size: files.layout === "Compact" ? "small" : "large",
      pagination: { pageSize: 3 },
      dataSource: files.names.map((name) => ({ name })),
      columns: [
        { title: "File", dataIndex: "name", render: named },
        { title: "Actions", key: "actions", dataIndex: "name", render: remove },
      ],
    }),
    h("h2", null, "Shared with"),
    h(Tree, { checkable: true, treeData: TEAMS, checkedKeys: files.shared, onCheck: (shared) => change({ shared }) }),
  );
}

page("Files", "<div id=root></div>", () => read());
createRoot(document.getElementById("root")).render(h(Files));
