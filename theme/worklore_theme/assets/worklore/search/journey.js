// Carries a search to the page that a result opens, and back again.
export const MARK = "mark";

// Not in `history.state`, which Material's instant navigation overwrites.
const key = (query) => `worklore-search:${location.pathname}${query}`;
let isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";

export function remember(state) {
  try {
    sessionStorage.setItem(key(location.search), JSON.stringify(state));
  } catch {
    // Storage is turned off, so Back shows the page without its search.
  }
}

/** What was remembered at this address, if the reader came Back to it. It is given out once. */
export function recall(query) {
  try {
    const state = sessionStorage.getItem(key(query));
    sessionStorage.removeItem(key(query));
    return isReturn ? JSON.parse(state) : null;
  } catch {
    return null;
  }
}

/** Call it whenever a page is shown. */
export async function continueSearch() {
  const address = new URL(location.href);
  const words = address.searchParams.get(MARK);
  if (words) {
    address.searchParams.delete(MARK);
    history.replaceState(history.state, "", address);
    const { markTerms } = await import("./marking.js");
    markTerms(document.querySelector("article") ?? document.body, words.slice(0, 400));
  } else if (!document.querySelector("#wl-search-page")) {
    const state = recall(location.search);
    if (state) (await import("./dialog.js")).openDialog("", state);
  }
}

export function watchReturns() {
  addEventListener("click", () => (isReturn = false), true);
  addEventListener("popstate", () => (isReturn = true));
  addEventListener("pageshow", ({ persisted }) => {
    isReturn ||= persisted;
    if (persisted) continueSearch();
  });
}
