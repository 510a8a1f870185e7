// The part of WebMCP that the bridge uses.
interface ToolDefinition {
  name: string;
  description: string;
}

interface ModelContext extends EventTarget {
  registerTool(
    tool: ToolDefinition & { execute(input: unknown): Promise<unknown> },
    options: { signal: AbortSignal },
  ): Promise<void>;
  getTools(): Promise<(ToolDefinition & { window?: Window })[]>;
}

interface Document {
  readonly modelContext?: ModelContext;
}
