// The one script on every page. Whatever is heavy or rare is imported when it is first needed.
import { watchCitations } from "./citations.js";
import { claimMaterialDiagrams } from "./material.js";
import { prepareMenu, watchMenu } from "./menu.js";
import { watchPreviews } from "./previews.js";
import { showQuoted } from "./quoted.js";
import { continueSearch, watchReturns } from "./search/journey.js";
import { watchSearchOpeners } from "./search/openers.js";

const ENHANCERS = {
  "#wl-search-page": () => import("./search/page.js"),
  ".wl-graph": () => import("./graph/graph.js"),
  "pre.wl-mermaid": () => import("./diagrams.js"),
};
const enhanced = new WeakSet();

function enhancePage() {
  claimMaterialDiagrams();
  continueSearch();
  prepareMenu();
  showQuoted();
  const query = location.search; // Material's own search, if it is there, soon removes `q`
  for (const [selector, load] of Object.entries(ENHANCERS)) {
    for (const element of document.querySelectorAll(selector)) {
      if (enhanced.has(element)) continue;
      enhanced.add(element);
      load().then((module) => module.enhance(element, query));
    }
  }
}

watchCitations();
watchMenu();
watchPreviews();
watchSearchOpeners();
watchReturns();
enhancePage();
// Material's instant navigation replaces the content without loading a page.
const followNavigation = () => window.document$?.subscribe(enhancePage);
if (!followNavigation()) document.addEventListener("DOMContentLoaded", followNavigation);
