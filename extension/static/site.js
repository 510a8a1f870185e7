// Part of the probe: the page's own WebMCP tools. extension/src/worker/act/site.rs sends these messages.

(() => {
  if (probe.answers.ListTools) return;
  const { answers } = probe;

  const MAX_OUTPUT = 100_000;

  const ownTools = async () =>
    ((await document.modelContext?.getTools()) ?? []).filter((tool) => (tool.window ?? window) === window);
  const asText = (/** @type {unknown} */ value) =>
    (typeof value === "string" ? value : (JSON.stringify(value) ?? "null")).slice(0, MAX_OUTPUT).toWellFormed();

  answers.ListTools = async () => {
    if (!document.modelContext) return null;
    return (await ownTools()).map(({ name, description, inputSchema, annotations }) => ({
      name: asText(name),
      description: asText(description),
      schema: asText(inputSchema),
      read_only: annotations?.readOnlyHint === true,
    }));
  };

  let calling = new AbortController();
  answers.AbortTool = () => calling.abort();

  answers.CallTool = async ({ name, input }) => {
    const { signal } = (calling = new AbortController());
    const tool = (await ownTools()).find((tool) => tool.name === name);
    if (!tool || !document.modelContext) throw new Error("the tool is gone");
    // Before version 155 Chrome takes JSON text, and makes text of whatever it is given.
    const either = Object.defineProperty(JSON.parse(input), Symbol.toPrimitive, { value: () => input });
    return document.modelContext.executeTool(tool, either, { signal }).then(
      (output) => ({ Ok: asText(output) }),
      (error) => ({ Err: asText(String(error)) }),
    );
  };
})();
