// A citation's card opens by CSS alone. This keeps it on screen, and adds touch and Esc.
import { placeBeside } from "./dom.js";

let current = null;
let tapOpensCard = false;

function show(citation) {
  if (citation !== current) release();
  const card = citation?.querySelector(".wl-cite__card");
  if (!card) return;
  current = citation;
  citation.dataset.card = "open";
  placeBeside(card, citation.querySelector(".wl-cite__marker"));
}

function release() {
  if (current) current.dataset.card = "closed";
  current = null;
}

function citationOf(node) {
  return node?.closest?.(".wl-cite") ?? null;
}

function enter(event) {
  const citation = citationOf(event.target);
  if (citation && citation !== citationOf(event.relatedTarget)) show(citation);
}

function leave(event) {
  if (citationOf(event.target) === current && citationOf(event.relatedTarget) !== current) {
    release();
  }
}

export function watchCitations() {
  const unlessTouch = (handle) => (event) => event.pointerType !== "touch" && handle(event);
  document.addEventListener("pointerover", unlessTouch(enter));
  document.addEventListener("pointerout", unlessTouch(leave));
  document.addEventListener("focusin", enter);
  document.addEventListener("focusout", (event) => event.relatedTarget && leave(event));
  document.addEventListener("pointerdown", (event) => {
    const citation = citationOf(event.target);
    tapOpensCard = event.pointerType === "touch" && citation !== current;
    if (!citation) release();
  });
  // Captured, so that it comes before Material's instant navigation.
  document.addEventListener("click", showOnFirstTap, true);
  document.addEventListener("keydown", closeOnEscape);
  document.addEventListener("scroll", followMarker, { capture: true, passive: true });
}

function showOnFirstTap(event) {
  const citation = citationOf(event.target);
  if (tapOpensCard && citation?.querySelector(".wl-cite__card")) {
    event.preventDefault();
    event.stopPropagation();
    show(citation);
  }
  tapOpensCard = false;
}

function closeOnEscape(event) {
  if (event.key !== "Escape" || !current) return;
  if (current.contains(document.activeElement)) current.querySelector(".wl-cite__marker").focus();
  release();
}

function followMarker(event) {
  if (current && !current.contains(event.target)) show(current);
}
