// Material fetches Mermaid from a CDN for a hand-written diagram, unless `window.mermaid` exists.
// This one never answers, which leaves such diagrams to diagrams.js and the site's own copy.
export const idleMermaid = { initialize() {}, render: () => new Promise(() => {}) };

export function claimMaterialDiagrams() {
  // A heading with the id "mermaid" is a global of that name too.
  if (!window.mermaid || window.mermaid instanceof Element) window.mermaid = idleMermaid;
  if (window.mermaid !== idleMermaid) return; // the site brings its own
  for (const source of document.querySelectorAll("pre.mermaid")) {
    source.classList.replace("mermaid", "wl-mermaid");
  }
}

export function isDark() {
  return document.body.dataset.mdColorScheme === "slate";
}

export function onPaletteChange(callback) {
  const observer = new MutationObserver(callback);
  observer.observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
}

export function closeMaterialSearch() {
  const toggle = document.querySelector("[data-md-toggle=search]");
  if (!toggle?.checked) return;
  document.querySelector("[data-md-component=search-query]").value = "";
  toggle.click();
}

export function hasMaterialSearch() {
  return document.querySelector("[data-md-component=search]") !== null;
}
