// Part of the probe: raw material for a capture's optional parts. It is injected only when one of
// them is asked for. extension/src/worker/parts/ sends these messages.

(() => {
  if (probe.answers.Metadata) return;
  const { answers, nextFrame, everywhere, panes } = probe;

  const MAX_METADATA = 2_000_000;
  const MAX_CUES = 20_000;
  const MAX_FRAME_WIDTH = 1280;
  /** How long a track or a seek may take, in milliseconds. */
  const PATIENCE = 5000;

  /** JSON that Rust can read: no string has half a surrogate pair. @type {(value: unknown) => string} */
  const json = (value) => JSON.stringify(value, (_, inner) => (typeof inner === "string" ? inner.toWellFormed() : inner));

  /** @param {() => boolean} holds @param {number} limit @returns {Promise<boolean>} */
  async function until(holds, limit) {
    const deadline = performance.now() + limit;
    while (!holds() && performance.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 10));
    return holds();
  }

  // --- Secrets ---

  /** @returns {string[]} What the password and card fields hold, longest first. */
  function secrets() {
    const fields = /** @type {Field[]} */ (everywhere("input:not([type=checkbox], [type=radio]), textarea"));
    const values = fields.filter((field) => field.value.length >= 3 && probe.fields.isSecret(field)).map((field) => field.value);
    return values.sort((one, other) => other.length - one.length);
  }

  answers.HoldsSecret = () => secrets().length > 0;

  // A page may log or send what its fields hold.
  answers.Scrub = ({ text }) => {
    const spellings = secrets().flatMap((value) => [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(value.toWellFormed()),
      String(new URLSearchParams({ v: value })).slice(2),
    ]);
    if (spellings.length === 0) return text;
    /** @type {(key: string, value: unknown) => unknown} */
    const clean = (key, value) => {
      if (key === "value" && spellings.includes(String(value))) return "REDACTED";
      if (typeof value !== "string" || key === "event" || key === "requestId") return value;
      return spellings.reduce((rest, secret) => rest.replaceAll(secret, "REDACTED"), value);
    };
    return json(JSON.parse(text, clean));
  };

  // --- The document ---

  answers.Metadata = () => {
    let left = MAX_METADATA;
    /** @type {(text: string) => boolean} */
    const fits = (text) => text.length <= left && (left -= text.length) >= 0;
    const blocks = [...document.querySelectorAll('script[type^="application/ld+json" i]')].map((block) => block.textContent ?? "");
    const metas = [...document.querySelectorAll("meta[content]")].map((meta) => [
      meta.getAttribute("property") ?? meta.getAttribute("name") ?? "",
      meta.getAttribute("content") ?? "",
    ]);
    const kept = { metas: metas.filter((pair) => fits(pair.join())), blocks: blocks.filter(fits) };
    return json({ ...kept, truncated: kept.metas.length < metas.length || kept.blocks.length < blocks.length });
  };

  answers.Resources = () => {
    const entries = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
    const timed = /** @type {PerformanceResourceTiming[]} */ (entries).map((entry) => ({
      event: "timing",
      url: entry.name,
      documentURL: location.href,
      type: entry.initiatorType,
      status: entry.responseStatus || null,
      encodedDataLength: entry.transferSize,
    }));
    return json(timed);
  };

  answers.Measure = async ({ to }) => {
    await nextFrame();
    if (to) scrollTo({ left: to[0], top: to[1], behavior: "instant" });
    await nextFrame();
    const height = document.scrollingElement?.scrollHeight ?? 0;
    const wide = panes().filter((pane) => pane.clientWidth >= innerWidth * 0.4);
    const inPanes = Math.max(0, ...wide.map((pane) => pane.scrollHeight - pane.clientHeight));
    return { inPanes, width: innerWidth, height: Math.max(height, innerHeight), scrolled: [scrollX, scrollY] };
  };

  // --- Video ---

  /** @type {{ video: HTMLVideoElement, time: number, paused: boolean, muted: boolean, seeks: boolean } | null} */
  let held = null;
  const canvas = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas");
  let picture = /** @type {HTMLCanvasElement} */ (canvas);

  /** @type {(video: Element) => number} */
  const areaOf = (video) => (video.checkVisibility({ visibilityProperty: true, opacityProperty: true }) ? video.clientWidth * video.clientHeight : 0);

  const largestVideo = () =>
    /** @type {HTMLVideoElement | undefined} */ (everywhere("video").sort((one, other) => areaOf(other) - areaOf(one))[0]);

  /** The track on show, or else the first. @param {HTMLVideoElement} video */
  async function subtitlesOf(video) {
    const tracks = [...video.textTracks].filter((track) => ["subtitles", "captions"].includes(track.kind));
    const track = tracks.find(({ mode }) => mode === "showing") ?? tracks[0];
    if (!track) return { language: "", cues: [], truncated: false };
    const { mode } = track;
    if (mode === "disabled") track.mode = "hidden";
    const element = [...video.querySelectorAll("track")].find((candidate) => candidate.track === track);
    await until(() => !element || element.readyState >= HTMLTrackElement.LOADED, PATIENCE);
    const all = /** @type {VTTCue[]} */ ([...(track.cues ?? [])]).filter((cue) => Number.isFinite(cue.endTime));
    const cues = all.slice(0, MAX_CUES).map((cue) => /** @type {const} */ ([cue.startTime, cue.endTime, cue.getCueAsHTML().textContent]));
    track.mode = mode;
    return { language: track.language, cues, truncated: all.length > MAX_CUES };
  }

  answers.VideoArea = () => Math.max(0, ...everywhere("video").map(areaOf));

  answers.HoldVideo = async () => {
    const video = largestVideo();
    if (!video) return null;
    // A capture that is given up releases the video during any of these waits.
    const hold = (held = { video, time: video.currentTime, paused: video.paused, muted: video.muted, seeks: false });
    picture = /** @type {HTMLCanvasElement} */ (canvas.cloneNode());
    video.muted = true;
    const subtitles = await subtitlesOf(video);
    const hasPicture = () => video.readyState >= video.HAVE_CURRENT_DATA;
    if (held === hold && !hasPicture()) video.play().catch(() => {});
    const ready = await until(() => hasPicture() || video.error !== null, PATIENCE);
    if (held !== hold) return null;
    const { seekable, duration } = video;
    held.seeks = Number.isFinite(duration) && seekable.length > 0 && seekable.end(seekable.length - 1) > 0;
    if (held.seeks) video.pause();
    return {
      ready: ready && video.videoWidth > 0,
      seeks: held.seeks,
      start: held.seeks || video.ended ? 0 : video.currentTime,
      duration: Number.isFinite(duration) ? duration : null,
      cues: subtitles.cues.map(([start]) => start),
      subtitles: json(subtitles),
    };
  };

  answers.VideoAt = async ({ seconds }) => {
    if (!held) return null;
    const hold = held;
    const { video, seeks } = hold;
    if (seeks) video.currentTime = seconds;
    else if (video.paused) await Promise.race([video.play().catch(() => {}), nextFrame()]);
    const arrived = () => !video.seeking && video.readyState >= video.HAVE_CURRENT_DATA && (seeks || video.ended || video.currentTime >= seconds);
    if (!(await until(arrived, PATIENCE + 1000 * Math.max(0, seconds - video.currentTime)))) return null;
    if (seeks) await nextFrame();
    if (held !== hold) return null;
    const scale = Math.min(1, MAX_FRAME_WIDTH / Math.max(video.videoWidth, video.videoHeight));
    [picture.width, picture.height] = [video.videoWidth * scale, video.videoHeight * scale];
    picture.getContext("2d")?.drawImage(video, 0, 0, picture.width, picture.height);
    const reached = video.currentTime;
    const thumbnail = new OffscreenCanvas(16, 9).getContext("2d");
    try {
      thumbnail?.drawImage(picture, 0, 0, 16, 9);
      return { seconds: reached, thumbnail: [...(thumbnail?.getImageData(0, 0, 16, 9).data ?? [])] };
    } catch {
      // The pixels of another origin's video cannot be read, so the worker takes a screenshot.
      video.pause();
      video.scrollIntoView({ block: "center", behavior: "instant" });
      await nextFrame();
      return { seconds: video.currentTime, thumbnail: [] };
    }
  };

  answers.VideoFrame = () => picture.toDataURL("image/png").split(",")[1];

  answers.ReleaseVideo = () => {
    if (!held) return;
    const { video, time, paused, muted, seeks } = held;
    held = null;
    if (seeks) video.currentTime = time;
    if (paused) video.pause();
    else if (!video.ended) video.play().catch(() => {});
    video.muted = muted;
  };
})();
