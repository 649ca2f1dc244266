// Draws Mermaid diagrams with the site's own copy of the library.
import { element } from "./dom.js";
import { isDark, onPaletteChange } from "./material.js";
import { loadLibrary } from "./site.js";
import { strings } from "./strings.js";

// Even in strict mode Mermaid fetches the images and styles that a diagram names.
const NAMES_A_RESOURCE = [
  /@\{[^}]{0,2000}\bimg["']?\s*:/,
  /(\burl\(|image-set\(|@import|"icon"\s*:)[\s"']*(https?:|\/\/)/i,
];
const SETTINGS = {
  startOnLoad: false,
  securityLevel: "strict",
  suppressErrorRendering: true,
  dompurifyConfig: { ALLOWED_TAGS: ["b", "br", "code", "div", "em", "i", "p", "span", "strong"] },
  // What a diagram's own settings may not change.
  secure: [
    "secure",
    "securityLevel",
    "startOnLoad",
    "suppressErrorRendering",
    "maxTextSize",
    "maxEdges",
    "dompurifyConfig",
    "themeCSS",
  ],
};
const LIGHT = { theme: "neutral" };
// Mermaid's own dark theme gives edge labels too little contrast.
const DARK = { theme: "dark", themeVariables: { edgeLabelBackground: "#30333b" } };
const SMALLEST_SCALE = 0.6;

const drawn = new Map();
let library;
let serial = 0;

async function loadMermaid() {
  const before = window.mermaid;
  const mermaid = await loadLibrary("mermaid");
  mermaid.startOnLoad = false;
  window.mermaid = before;
  return mermaid;
}

async function draw(source, figure) {
  const text = (source.querySelector("code") ?? source).textContent;
  try {
    if (NAMES_A_RESOURCE.some((pattern) => pattern.test(text))) {
      throw new Error("The diagram would fetch an image or a style.");
    }
    const mermaid = await (library ??= loadMermaid());
    const fontFamily = getComputedStyle(figure).fontFamily;
    mermaid.initialize({ ...SETTINGS, fontFamily, ...(isDark() ? DARK : LIGHT) });
    const { svg } = await mermaid.render(`wl-diagram-${serial++}`, text);
    show(svg, figure);
    source.hidden = true;
  } catch (error) {
    const note = { class: "wl-diagram__failure", title: error.message };
    figure.replaceChildren(element("p", note, strings.diagramFailed));
    source.hidden = false;
  }
}

function show(svg, figure) {
  const attributes = { tabindex: 0, role: "group", "aria-label": strings.diagram };
  const frame = element("div", { class: "wl-diagram__frame", ...attributes });
  frame.innerHTML = svg;
  // A wide diagram scrolls in its frame rather than shrinking until it cannot be read.
  const picture = frame.querySelector("svg");
  picture.style.minWidth = `${(picture.viewBox.baseVal?.width ?? 0) * SMALLEST_SCALE}px`;
  figure.replaceChildren(frame);
}

export function enhance(source) {
  const figure = element("div", { class: "wl-diagram" });
  source.after(figure);
  drawn.set(source, figure);
  draw(source, figure);
}

onPaletteChange(() => {
  for (const [source, figure] of drawn) {
    if (source.isConnected) draw(source, figure);
    else drawn.delete(source);
  }
});
