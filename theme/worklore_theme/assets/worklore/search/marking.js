// Marks a query's terms on the page that a result led to, and scrolls to them.
import { element } from "../dom.js";
import { bestPlace, locate } from "./locating.js";
import { termsOf } from "./tokens.js";

const REACH = 100;
const NOT_PROSE = "script, style, svg, math, template, [hidden], [popover], .wl-mermaid, .wl-crumbs";

/** Each text node with its place in the text of them all. A phrase may span several. */
function textOf(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  let text = "";
  let block;
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(NOT_PROSE)) continue;
    const own = node.parentElement.closest("p, li, td, th, dt, dd, div, small, h1, h2, h3, h4");
    if (own !== block) text += "\n";
    block = own;
    nodes.push({ node, start: text.length });
    text += node.data;
  }
  return { text, nodes };
}

export function markTerms(root, query) {
  const { text, nodes } = textOf(root);
  const places = locate(text, termsOf(query));
  const best = bestPlace(places, REACH);
  let target;
  // From the end, so that wrapping one match does not move those that are still to come.
  for (const place of places.reverse()) {
    for (const { node, start } of nodes) {
      if (start >= place.end || start + node.length <= place.start) continue;
      const range = new Range();
      range.setStart(node, Math.max(0, place.start - start));
      range.setEnd(node, Math.min(node.length, place.end - start));
      if (!range.toString().trim()) continue;
      const mark = element("mark", { class: "wl-found" });
      range.surroundContents(mark);
      if (place === best) target ??= mark;
    }
  }
  target?.closest("details")?.setAttribute("open", "");
  const box = target?.getBoundingClientRect();
  if (box && (box.top < 0 || box.bottom > innerHeight * 0.8)) {
    target.scrollIntoView({ block: "center" });
  }
}
