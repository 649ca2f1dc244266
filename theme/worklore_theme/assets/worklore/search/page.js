// The page `search/`, whose address always holds the query and the filters.
import { queryString } from "./form.js";
import { SearchPanel } from "./panel.js";

export function enhance(container) {
  const values = Object.fromEntries(new URLSearchParams(location.search));
  const panel = new SearchPanel(values, (changed) => {
    const query = queryString(changed);
    if (container.isConnected && query !== location.search) {
      history.replaceState(history.state, "", location.pathname + query);
    }
  });
  container.replaceChildren(panel.root);
  panel.onEnter(() => panel.search());
  panel.form.input.focus({ preventScroll: true });
  panel.search();
}
