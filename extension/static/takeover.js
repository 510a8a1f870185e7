// Part of the probe: tells the worker when the person uses a document that an agent has given input.

(() => {
  if (probe.answers.Attend) return;

  /** @type {AbortController | null} */ let attending = null;

  probe.answers.Attend = () => {
    attending?.abort();
    const ended = (attending = new AbortController());
    /** @param {Event} event */
    function tell(event) {
      if (!event.isTrusted || probe.isWatching()) return;
      const port = chrome.runtime.connect();
      port.onMessage.addListener((answer) => (JSON.parse(answer).Ok === true && ended.abort(), port.disconnect()));
      port.postMessage(JSON.stringify({ Used: { at: Date.now() } }));
    }
    for (const type of ["pointerdown", "keydown"]) addEventListener(type, tell, { capture: true, passive: true, signal: ended.signal });
  };
})();
