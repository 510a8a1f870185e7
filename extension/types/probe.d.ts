// What the probe's scripts share, under `Symbol.for("waybill.probe")` in their isolated world.
type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Turns the probe's walk from markup to controls. `within` is the lens's own note of an element's ancestors. */
interface Lens {
  attributes: Set<string>;
  leaves: Set<string>;
  /** Adds to an element's facts, and returns `within` for its children. `css` is null if it is not laid out. */
  note(element: Element, css: CSSStyleDeclaration | null, facts: any, about: { within: number; secret: boolean }): number;
  narrow?(children: Node[], within: number): Node[];
}

interface Probe {
  answers: Record<string, (question: any) => unknown>;
  read(question: { nonce: string; parentNonce: string | null }, lens?: Lens): Promise<object>;
  walk(question: { nonce: string }, lens?: Lens): string;
  edges(box: DOMRect): [number, number, number, number];
  shadowOf(element: Element): ShadowRoot | null;
  labelsOf(field: Element): HTMLLabelElement[];
  isSecret(field: Field): boolean;
  controls?: Controls;
  aiming?: Aiming;
  /** For each element that has made a script post a form: where to. */
  posted?: WeakMap<Element, string>;
}

interface Aiming {
  nextFrame(): Promise<unknown>;
  focusedElement(): Element | null;
  elementAt(point: [number, number]): Element | null;
  leadsTo(target: Element, hit: Element | null): boolean;
}

interface Controls {
  numberOf(element: Element): number;
  /** The element with this number, if it is still in the document. */
  elementOf(node: number): Element | null;
  /** An element and its ancestors as they are rendered, innermost first. */
  lineage(element: Element): Element[];
  isField(element: Element): element is Field;
  isSubmit(element: Element): element is HTMLButtonElement | HTMLInputElement;
  /** The facts of these elements alone, with what names them and what holds them. */
  excerpt(elements: Element[]): string;
  /** Every field that a walk has met, shadow roots included. */
  knownFields(): Element[];
}

// The part of the Navigation API that the probe uses.
interface NavigateEvent extends Event {
  destination: { url: string; sameDocument: boolean };
  formData: FormData | null;
  downloadRequest: string | null;
}
declare const navigation: EventTarget;
