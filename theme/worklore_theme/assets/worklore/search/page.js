// The page `search/`, whose address always holds the query and the filters.
import { closeMaterialSearch } from "../material.js";
import { queryString } from "./form.js";
import { recall, remember } from "./journey.js";
import { SearchPanel } from "./panel.js";

/** `query` is the address's query string as it was on arrival. */
export function enhance(container, query) {
  const values = Object.fromEntries(new URLSearchParams(query));
  const panel = new SearchPanel(values, (changed) => {
    const wanted = queryString(changed);
    if (container.isConnected && wanted !== location.search) {
      history.replaceState(history.state, "", location.pathname + wanted);
    }
  });
  container.replaceChildren(panel.root);
  panel.onEnter(() => panel.search());
  closeMaterialSearch(); // which takes `?q=` to be meant for itself
  panel.form.input.focus({ preventScroll: true });
  let opened;
  const leave = () => container.isConnected && remember(panel.state(opened));
  // Material's instant navigation leaves a page without a `pagehide`.
  panel.root.addEventListener("click", (event) => {
    opened = event.target.closest("a");
    if (opened) leave();
  });
  addEventListener("pagehide", leave);
  const state = recall(query);
  if (state) panel.restore(state);
  else panel.search();
}
