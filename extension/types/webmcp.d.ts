// The part of WebMCP that the bridge and the demo site use.
interface ToolDefinition {
  name: string;
  description: string;
}

interface ModelContext extends EventTarget {
  registerTool(
    tool: ToolDefinition & { execute(input: unknown): Promise<unknown> },
    options?: { signal: AbortSignal },
  ): Promise<void>;
  executeTool(tool: ToolDefinition, input: object): Promise<string>;
  getTools(): Promise<(ToolDefinition & { window?: Window })[]>;
}

interface Document {
  readonly modelContext?: ModelContext;
}
