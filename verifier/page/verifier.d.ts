// What `page.js` uses of `src/web.rs`. In the built page, the module's own loader stands before it.
export function initSync(source: { module: WebAssembly.Module }): void;

export class Inspected {
  constructor(zip: Uint8Array, key: string);
  free(): void;
  keyProblem(): string | undefined;
  standing(): string;
  report(): string | undefined;
  view(name: string): string | undefined;
  file(name: string): Uint8Array<ArrayBuffer> | undefined;
}
