// Search in a modal dialog, over any page.
import { element } from "../dom.js";
import { siteUrl } from "../site.js";
import { strings } from "../strings.js";
import { queryString } from "./form.js";
import { remember } from "./journey.js";
import { SearchPanel } from "./panel.js";

let lastValues = {};

function footer(pageLink) {
  const key = (name) => element("kbd", {}, name);
  const hints = [key("↑"), key("↓"), strings.move, key("↵"), strings.open];
  hints.push(key("Esc"), strings.close.toLowerCase());
  const keys = element("span", { class: "wl-dialog__keys" }, ...hints);
  return element("div", { class: "wl-dialog__footer" }, keys, pageLink);
}

/** `state` is how the dialog was left, if the reader has come Back to it. */
export function openDialog(typed, state) {
  lastValues = state?.values ?? lastValues;
  const pageLink = element("a", {}, strings.asPage);
  const panel = new SearchPanel(typed ? { ...lastValues, q: typed } : lastValues, (values) => {
    lastValues = values;
    pageLink.href = siteUrl(`search/${queryString(values)}`);
  });
  const closer = element("button", { type: "button", class: "wl-dialog__close" }, strings.close);
  const attributes = { class: "wl-dialog", "aria-label": strings.search };
  const dialog = element("dialog", attributes, panel.root, footer(pageLink));
  const close = () => {
    dialog.close();
    dialog.remove();
  };
  panel.form.box.append(closer);
  panel.onEnter(async () => {
    const first = await panel.search();
    if (dialog.open) first?.click();
  });
  dialog.addEventListener("close", close);
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && close());
  dialog.addEventListener("click", (event) => {
    const opensHere = !(event.ctrlKey || event.metaKey || event.shiftKey);
    const link = opensHere && event.target.closest("a");
    if (link) remember(panel.state(link));
    if (link || event.target === closer) close();
  });
  panel.root.addEventListener("keydown", (event) => {
    // A search box would spend the first Esc on clearing itself.
    if (event.key !== "Escape" || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    close();
  });
  document.body.append(dialog);
  dialog.showModal();
  panel.form.input.setSelectionRange(typed.length, panel.form.input.value.length);
  if (state) panel.restore(state);
  else panel.search();
}
