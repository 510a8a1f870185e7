// What wasm-bindgen generates from extension/src/lib.rs when the host is built.
export default function init(): Promise<unknown>;
export function start_page(): void;
export function start_worker(): Promise<void>;
export function worker_message(message: unknown, sender: unknown, givenUp: Promise<unknown>): Promise<string>;
export function worker_heard(source: unknown, method: unknown, parameters: unknown): Promise<void>;
export function worker_woken(): void;
export function worker_cite(tab: unknown, selected?: string): Promise<void>;
