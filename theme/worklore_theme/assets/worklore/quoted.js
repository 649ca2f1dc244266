// Lights up the words that a citation led to, and keeps them in view while the page settles.
const SETTLING_MS = 5000;
const READER_TAKES_OVER = ["wheel", "touchstart", "keydown", "pointerdown"];

let stopFollowing = () => {};

export function showQuoted() {
  stopFollowing();
  const anchor = location.hash.slice(1);
  // CSS alone reaches only the first mark, and a quote that crosses tags has several.
  for (const mark of document.querySelectorAll("mark[data-quote]")) {
    mark.classList.toggle("wl-quoted", mark.dataset.quote === anchor);
  }
  const marks = [...document.querySelectorAll("mark.wl-quoted")];
  if (marks.length > 0) follow(marks[0], marks.at(-1));
}

/** Pictures and diagrams above the words arrive late, and would push them off the screen. */
function follow(first, last) {
  for (let box = first.closest("details"); box; box = box.parentElement.closest("details")) {
    box.open = true;
  }
  const observer = new ResizeObserver(() => {
    last.scrollIntoView({ block: "nearest" }); // sideways, in a wide table
    first.scrollIntoView({ block: "start" });
  });
  const listeners = new AbortController();
  const timer = setTimeout(() => stopFollowing(), SETTLING_MS);
  stopFollowing = () => {
    observer.disconnect();
    listeners.abort();
    clearTimeout(timer);
  };
  for (const type of READER_TAKES_OVER) {
    addEventListener(type, stopFollowing, { signal: listeners.signal, passive: true });
  }
  observer.observe(first.closest("article") ?? document.body);
}

addEventListener("hashchange", showQuoted);
