/** What the probe's scripts share, in their isolated world. */
declare const probe: Probe;

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** How the probe answers a message. `messages.d.ts` lists them. */
type Answer<Message, Reply> = (message: Message) => Reply | Promise<Reply>;
type MessageOf<Name extends keyof Answers> = Parameters<Answers[Name]>[0];
type ReplyTo<Name extends keyof Answers> = Awaited<ReturnType<Answers[Name]>>;

/** Turns the probe's walk from markup to controls. `within` is the lens's own note of an element's ancestors. */
interface Lens {
  attributes: Set<string>;
  leaves: Set<string>;
  /** Adds to an element's facts, and returns `within` for its children. `css` is null if it is not laid out. */
  note(element: Element, css: CSSStyleDeclaration | null, facts: any, about: { within: number; secret: boolean }): number;
  narrow?(children: Node[], within: number): Node[];
}

/** A box's four edges, or a colour's channels. */
type Quad = [number, number, number, number];

/** Each script adds its own member, and does nothing if that is there already. */
interface Probe {
  answers: Partial<Answers>;
  /** A form's controls shadow its properties by name, so those of any element are read through this. */
  getter(prototype: object, name: string): (node: Node) => any;
  localName(element: Element): string;
  shadowOf(element: Element): ShadowRoot | null;
  /** It, and every shadow root inside it. */
  roots(root?: Document | ShadowRoot): (Document | ShadowRoot)[];
  /** Those that match, in shadow roots too. */
  everywhere(selector: string, root?: Document | ShadowRoot): Element[];
  /** The tall boxes that scroll by themselves. */
  panes(): Element[];
  edges(box: DOMRect): Quad;
  focusedElement(): Element | null;
  nextFrame(): Promise<unknown>;
  /** Ends two frames after it was first called. */
  painted(): Promise<unknown>;
  ownLoad(): PerformanceNavigationTiming | undefined;
  styles: Styles;
  fields: Fields;
  generated: Generated;
  look: Look;
  walker: Walker;
  controls: Controls;
  aiming: Aiming;
  widgets: Widgets;
  hovering: Hovering;
  editing: Editing;
  values: Values;
  /** Whether the input that arrives now is taken to be the agent's. */
  isWatching(): boolean;
  /** Other extensions' frames are taken out of the page as they come, between these two. */
  guests: { keepOut(): void; admit(): void };
  /** A number that changes once the row that holds the control is about something else. 0 outside a row. */
  itemOf(control: Element): number;
  /** For each element that has made a script post a form: where to. */
  posted?: WeakMap<Element, string>;
}

/** The text among an element's own children. */
type Holds = "nothing" | "spaces" | "words";

interface StyleEntry {
  index: number;
  boxed: boolean;
  clips: boolean;
  cutsLines: boolean;
  position: string;
}

/** The distinct styles of one walk. */
interface StyleTable {
  styles: object[];
  intern(element: Element, css: CSSStyleDeclaration, display: string, tag: string, holds: Holds): StyleEntry;
}

interface Styles {
  table(): StyleTable;
  isMasked(css: CSSStyleDeclaration): boolean;
  isDecorated(element: Element): boolean;
  isSolid(css: CSSStyleDeclaration): boolean;
  reach(element: Element, box: Quad, css: CSSStyleDeclaration): Quad;
  isDark(root: Element): boolean;
}

interface Fields {
  /** The types of input that are buttons. */
  buttons: Set<string>;
  labelsOf(field: Element): HTMLLabelElement[];
  isSecret(field: Field): boolean;
  /** It is a password field, or was one. */
  isPassword(field: Field): boolean;
  /** It holds one of the person's secrets, which `seal` was told of. */
  isSealed(field: Field): boolean;
  seal(fields: Element[], value: string): void;
}

interface Values {
  /** Remembers what those hold that it has not seen before. */
  note(fields: Element[]): void;
  /** Whether it would be sent, or has been unticked. */
  isTold(field: Element): boolean;
  /** Its `FieldFacts`. */
  describe(field: Element): object;
}

interface Generated {
  /** The facts of an element's `::before`, `::after` or `::marker`, if it has any content. */
  of(element: Element, tag: string, pseudo: string, intern: StyleTable["intern"]): Styled | null;
  counters(css: CSSStyleDeclaration): string[] | undefined;
  /** The attribute that says how a field stands now, and its value or null for none. */
  stateOf(element: Element, value: string | null): [string, string | null] | null;
}

type ElementFacts = { attrs: [string, string][] } & Record<string, unknown>;

interface Look {
  /** Reads the files that the document's drawings borrow from. */
  prepare(): Promise<void>;
  start(hasPictures: boolean): Looking;
}

/** One walk's notes for a copy. */
interface Looking {
  /** Adds to an element's facts. `css` is null if it is not laid out. */
  note(element: Element, tag: string, css: CSSStyleDeclaration | null, facts: ElementFacts): void;
  /** For a `<use>` of another file: points `attrs` at this document, and returns what that must then hold. */
  borrow(use: Element, attrs: [string, string][]): Element[];
  /** The place and the media of each sheet that a root has adopted. */
  adopted(root: Document | ShadowRoot): [number, string][];
  finish(): object;
}

interface Styled {
  facts: Record<string, unknown>;
  css: CSSStyleDeclaration;
}

interface Walker {
  /** The facts, as JSON. */
  walk(question: { nonce: string; openRootsOnly?: boolean; walk?: MessageOf<"Read">["walk"] }, lens?: Lens): string;
  /** The lens for each kind of walk but that of the content. */
  lenses: Partial<Record<MessageOf<"Read">["walk"], () => Lens>>;
}

type Point = [number, number];

interface Aim {
  point: Point | null;
  cover: Element | null;
  hit: Element | null;
}

interface Aiming {
  elementAt(point: Point): Element | null;
  /** Whether a click on `hit` goes to `target`, and to no other control on its way. */
  leadsTo(target: Element, hit: Element | null): boolean;
  /** `inner` is a point in the frame that `target` is. For a hover, anything inside `target` will do. */
  approach(target: Element, inner: Point | null, scroll: MessageOf<"Inspect">["scroll"], isForHover: boolean): Promise<Aim>;
  /** The control inside it that has all its words, and so stands for it. */
  proxyOf(target: Element): Element | null;
  /** If it is no control itself: the one that a click on it works. */
  holderOf(target: Element): Element | null;
}

interface Widgets {
  /** For the hidden field of a code editor or a slider: the box that is drawn for it. */
  faceOf(field: Element): Element | null;
  /** Those of its column, and then that of its row. */
  headingsOf(field: Element): Element[];
  /** For a code with one box a character: this box and those after it. */
  boxesFrom(field: Element): HTMLInputElement[];
}

interface Hovering {
  dependsOnMouse(control: Element): boolean;
  /** If it is hidden, and only for want of the mouse: where that must go. */
  awaitsMouseAt(control: Element): Element | null;
}

interface Editing {
  /** What they hold together. */
  holding(elements: Element[], wanted: string): ReplyTo<"ReadBack">;
  /** Notes the field that has just been `entered`. Tells of the one before, if that was changed on losing the focus. */
  rewritten(entered: Element | null): ReplyTo<"Testify">["rewritten"];
  /** The file field whose chooser the page last tried to open. */
  chosen: HTMLInputElement | null;
}

interface Controls {
  numberOf(element: Element): number;
  /** The element with this number, if it is still in the document. */
  elementOf(node: number): Element | null;
  /** The same, but it throws if that is gone. */
  need(node: number): any;
  /** An element and its ancestors as they are rendered, innermost first. */
  lineage(element: Element): Element[];
  labelledBy(element: Element): Element[];
  isField(element: Element): element is Field;
  isSubmit(element: Element): element is HTMLButtonElement | HTMLInputElement;
  /** A form's `method`, `action` or `target`, unless its submitter has its own. */
  formPart(form: HTMLFormElement, name: string, submitter?: Element | null): string | null;
  /** The whole URL, if it is one. */
  resolved(address: string): string | null;
  /** The facts of these elements alone, with what names them and what holds them. */
  excerpt(elements: Element[]): string;
  lens(changes: Partial<Lens>): Lens;
  /** A lens for `kept` and all that is in `whole`. `inContext` adds their own text, and all that is in a control. */
  keeping(kept: Set<Node>, whole: Set<Element>, inContext: boolean): Lens;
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
