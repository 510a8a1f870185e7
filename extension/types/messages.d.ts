// Generated from each `messages!` in extension/src: UPDATE_DOCS=1 cargo test -p waybill-extension
interface Answers {
  AbortTool: Answer<{ }, void>;
  /** Until released: input that is not for `node` is swallowed, nothing is downloaded, no file chooser opens, and forms are posted only as far as `posts` says. With `keeps`, a file that the page makes is kept. */
  Arm: Answer<{ node: number | null; posts: "nowhere" | "anywhere" | "in_own_tab"; keeps: boolean; entering: { value: string; boxes: Array<number>; isSecret: boolean; } | null; }, void>;
  /** Says whether the field took the file. */
  Attach: Answer<{ node: number; name: string; mediaType: string; base64: string; }, boolean>;
  /** Has the probe tell the worker when the person uses the document. */
  Attend: Answer<{ }, void>;
  /** Each in base64, if the browser's cache has it. */
  Cached: Answer<{ urls: Array<string>; maxFile: number; maxAll: number; }, Array<string | null>>;
  /** What the tool returned, or what it threw. */
  CallTool: Answer<{ name: string; input: string; }, { Ok: string; } | { Err: string; }>;
  /** The browser would drag what is selected, in place of the element. */
  Deselect: Answer<{ }, void>;
  Enter: Answer<{ node: number; value: string | Array<number>; }, void>;
  /** Takes other extensions' frames out of the document. */
  Evict: Answer<{ }, void>;
  /** Says whether it has the focus. */
  Focus: Answer<{ node: number; }, boolean>;
  /** What the fields hold has been sent, and is no change any more. */
  Forget: Answer<{ }, void>;
  /** Whether a control may be in view that was not at the last glance. */
  HasNews: Answer<{ }, boolean>;
  /** Takes hold of the largest, until it is released. */
  HoldVideo: Answer<{ }, { ready: boolean; seeks: boolean; start: number; duration?: number | null; cues: Array<number>; subtitles: string; } | null>;
  HoldsSecret: Answer<{ }, boolean>;
  /** Without a node, it is about the focused element. `inner` is a point to be reached in the frame that `node` is. The reply is JSON, unless the element has gone. */
  Inspect: Answer<{ node: number | null; scroll: "never" | "if_need_be" | "always"; inner: [number, number] | null; }, string | null>;
  IsAnimated: Answer<{ }, boolean>;
  /** None where the page has no WebMCP. */
  ListTools: Answer<{ }, Array<{ name: string; description: string; schema: string; read_only: boolean; }> | null>;
  Listen: Answer<{ }, { stirring: { loading: boolean; scripted: boolean; refreshes: boolean; blank: boolean; announces: boolean; quietFor: number; builtFor: number; animations: Array<number>; }; refreshIn?: number | null; title: string; contentType: string; httpStatus?: number | null; }>;
  /** Scrolls, if it is told where to, and answers once that has been drawn. */
  Measure: Answer<{ to: [number, number] | null; }, { inPanes: number; width: number; height: number; scrolled: [number, number]; }>;
  /** Its `<meta>` elements and JSON-LD, as JSON. */
  Metadata: Answer<{ }, string>;
  /** Says whether the editor took it. */
  Paste: Answer<{ node: number; text: string; }, boolean>;
  /** Answered after the page's own timers that are due by then, however busy the machine is. */
  Pause: Answer<{ milliseconds: number; }, void>;
  PutBack: Answer<{ sections: boolean; }, void>;
  /** About the list that `node` is an item of. */
  Rank: Answer<{ node: number; moved: number | null; }, { runsAcross: boolean; isAfter?: boolean | null; layout?: number | null; }>;
  /** Posts `nonce` to its frames, and waits for `parent_nonce` if it is one itself. */
  Read: Answer<{ walk: "content" | "controls" | "markup" | "glance" | "texts"; nonce: string; parentNonce: string | null; openRootsOnly: boolean; }, { slot?: number | null; facts: string; }>;
  ReadBack: Answer<{ node: number; wanted: string; }, { text?: string | null; same: boolean; isPart: boolean; }>;
  /** What an editor has selected, if it tells. */
  ReadSelected: Answer<{ node: number; }, string | null>;
  Release: Answer<{ }, void>;
  ReleaseVideo: Answer<{ }, void>;
  /** Has the page go there. */
  Request: Answer<{ url: string; }, void>;
  /** The requests that the document itself remembers, as JSON. */
  Resources: Answer<{ }, string>;
  Scroll: Answer<{ node: number | null; direction: "down" | "up" | "left" | "right" | "top" | "bottom" | null; }, { x: number; y: number; max_x: number; max_y: number; moved: boolean; }>;
  /** Scrolls the page or one of its panes on by most of a screen, and says whether anything moved. */
  ScrollOn: Answer<{ }, boolean>;
  /** The same JSON, without what its password and card fields hold. */
  Scrub: Answer<{ text: string; }, string>;
  /** Focuses it, and selects a span of its text or else all. Says whether that has formatting, if it took the focus. */
  Select: Answer<{ node: number; span: [number, number] | null; }, boolean | null>;
  Selection: Answer<{ }, { text: string; isAside: boolean; }>;
  /** Whether the document tells a person that something is still to come. */
  ShowsWaiting: Answer<{ }, boolean>;
  /** The file that the page has made, or that it has at `url`. Without its content if that is too long. */
  TakeFile: Answer<{ url: string | null; maxBytes: number; }, { mediaType: string; base64?: string | null; } | null>;
  /** Answered once the page has had its turn. */
  Testify: Answer<{ }, { landed?: boolean; changed?: boolean; leaving?: boolean; download?: { url?: string | null; name: string; } | null; invalid?: Array<string>; stopped?: boolean; chooser?: number | null; holds?: { text?: string | null; same: boolean; isPart: boolean; } | null; rewritten?: { name: string; was: string; now: string; } | null; }>;
  /** Opens the `<details>` that it has not met before, and says whether any was closed. */
  Unfold: Answer<{ }, boolean>;
  /** Stays the same for as long as nothing happens that could change the document's controls. */
  Version: Answer<{ }, string>;
  /** That of the largest, in pixels. */
  VideoArea: Answer<{ }, number>;
  /** Goes to a moment, by seeking or else by playing. */
  VideoAt: Answer<{ seconds: number; }, { seconds: number; thumbnail: Array<number>; } | null>;
  /** That moment's PNG, in base64. */
  VideoFrame: Answer<{ }, string>;
}
