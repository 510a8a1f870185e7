// Generated from each `messages!` in extension/src: UPDATE_DOCS=1 cargo test -p waybill-extension
interface Answers {
  AbortTool: Answer<{ }, void>;
  /** Until released: input that is not for `node` is swallowed, nothing is downloaded, no file chooser opens, and unless `may_post`, no form is posted. Says whether it is ready for the input. */
  Arm: Answer<{ node: number | null; mayPost: boolean; entering: { value: string; select: boolean; } | null; }, boolean>;
  /** Says whether the field took the file. */
  Attach: Answer<{ node: number; name: string; mediaType: string; base64: string; }, boolean>;
  /** What the tool returned, or what it threw. */
  CallTool: Answer<{ name: string; input: string; }, { Ok: string; } | { Err: string; }>;
  Enter: Answer<{ node: number; value: string | Array<number>; }, void>;
  /** Says whether it has the focus. */
  Focus: Answer<{ node: number; }, boolean>;
  /** Takes hold of the largest, until it is released. */
  HoldVideo: Answer<{ }, { ready: boolean; seeks: boolean; start: number; duration?: number | null; cues: Array<number>; subtitles: string; } | null>;
  HoldsSecret: Answer<{ }, boolean>;
  /** Without a node, it is about the focused element. `inner` is a point to be reached in the frame that `node` is. The reply is JSON, unless the element has gone. */
  Inspect: Answer<{ node: number | null; scroll: "never" | "if_need_be" | "always"; inner: [number, number] | null; }, string | null>;
  /** None where the page has no WebMCP. */
  ListTools: Answer<{ }, Array<{ name: string; description: string; schema: string; read_only: boolean; }> | null>;
  Listen: Answer<{ }, { loading: boolean; scripted: boolean; blank: boolean; quietFor: number; animations: Array<number>; refreshIn?: number | null; title: string; contentType: string; httpStatus?: number | null; }>;
  /** Scrolls, if it is told where to, and answers once that has been drawn. */
  Measure: Answer<{ to: [number, number] | null; }, { inPanes: number; width: number; height: number; scrolled: [number, number]; }>;
  /** Its `<meta>` elements and JSON-LD, as JSON. */
  Metadata: Answer<{ }, string>;
  PutBack: Answer<{ sections: boolean; }, void>;
  /** Posts `nonce` to its frames, and waits for `parent_nonce` if it is one itself. */
  Read: Answer<{ walk: "content" | "controls" | "markup" | "glance"; nonce: string; parentNonce: string | null; openRootsOnly: boolean; }, { slot?: number | null; facts: string; }>;
  ReadBack: Answer<{ node: number; wanted: string; }, { text?: string | null; same: boolean; }>;
  Release: Answer<{ }, void>;
  ReleaseVideo: Answer<{ }, void>;
  /** The requests that the document itself remembers, as JSON. */
  Resources: Answer<{ }, string>;
  Scroll: Answer<{ node: number | null; direction: "down" | "up" | "left" | "right" | "top" | "bottom" | null; }, { x: number; y: number; max_x: number; max_y: number; moved: boolean; }>;
  /** Scrolls the page or one of its panes on by most of a screen, and says whether anything moved. */
  ScrollOn: Answer<{ }, boolean>;
  /** The same JSON, without what its password and card fields hold. */
  Scrub: Answer<{ text: string; }, string>;
  Selection: Answer<{ }, string>;
  /** Answered once the page has had its turn. */
  Testify: Answer<{ }, { landed?: boolean; changed?: boolean; leaving?: boolean; download?: boolean; stopped?: boolean; chooser?: number | null; holds?: { text?: string | null; same: boolean; } | null; }>;
  /** Opens the `<details>` that it has not met before, and says whether any was closed. */
  Unfold: Answer<{ }, boolean>;
  /** That of the largest, in pixels. */
  VideoArea: Answer<{ }, number>;
  /** Goes to a moment, by seeking or else by playing. */
  VideoAt: Answer<{ seconds: number; }, { seconds: number; thumbnail: Array<number>; } | null>;
  /** That moment's PNG, in base64. */
  VideoFrame: Answer<{ }, string>;
}
