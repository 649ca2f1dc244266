/** An element. Strings among the children stay text, and null children are left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child !== null));
  return node;
}

const MARGIN = 8;

/** Puts a fixed-position card below `anchor`, or above if it fits better, inside the viewport. */
export function placeBeside(card, anchor) {
  const { clientWidth, clientHeight } = document.documentElement;
  const target = anchor.getBoundingClientRect();
  const below = clientHeight - target.bottom - MARGIN;
  const above = target.top - MARGIN;
  Object.assign(card.style, { left: "0", top: "0", maxHeight: "" });
  const goesBelow = card.offsetHeight <= below || below >= above;
  if (card.offsetHeight > Math.max(below, above)) {
    card.style.maxHeight = `${Math.max(below, above)}px`;
  }
  const left = Math.min(target.left - 2 * MARGIN, clientWidth - card.offsetWidth - MARGIN);
  card.style.left = `${Math.max(MARGIN, left)}px`;
  card.style.top = `${goesBelow ? target.bottom : target.top - card.offsetHeight}px`;
}
