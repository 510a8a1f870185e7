// The part of WebMCP that the bridge, the probe and the demo site use.
interface ToolDefinition {
  name: string;
  description: string;
}

interface RegisteredTool extends ToolDefinition {
  window?: Window;
  inputSchema?: unknown;
  annotations?: { readOnlyHint?: boolean };
}

interface ModelContext extends EventTarget {
  registerTool(
    tool: ToolDefinition & { execute(input: unknown, options?: { signal?: AbortSignal }): Promise<unknown> },
    options?: { signal: AbortSignal },
  ): Promise<void>;
  executeTool(tool: ToolDefinition, input: object, options?: { signal: AbortSignal }): Promise<string>;
  getTools(): Promise<RegisteredTool[]>;
}

interface Document {
  readonly modelContext?: ModelContext;
}
