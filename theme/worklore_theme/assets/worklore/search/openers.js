// The ways into search: the header's link, "/" and Ctrl-K or Cmd-K.
import { element } from "../dom.js";
import { hasMaterialSearch } from "../material.js";

async function openSearch() {
  const box = document.querySelector(".wl-search__input, .wl-type-ahead");
  if (box) {
    box.focus();
    box.select();
    return;
  }
  if (document.querySelector("#wl-search-page")) return; // its box is on the way, and takes focus
  // An unseen field keeps what is typed while the dialog's code is on its way.
  const opener = document.activeElement;
  const typeAhead = element("input", { class: "wl-type-ahead" });
  document.body.append(typeAhead);
  typeAhead.focus({ preventScroll: true });
  const { openDialog } = await import("./dialog.js").finally(() => {
    opener?.focus({ preventScroll: true });
    typeAhead.remove();
  });
  openDialog(typeAhead.value);
}

function isTyping(event) {
  const target = event.composedPath()[0];
  const field = "textarea, select, input:not([type=checkbox], [type=radio])";
  return target.isContentEditable || target.matches?.(field);
}

function onKey(event) {
  if (event.isComposing || event.altKey) return;
  const withCommand = event.ctrlKey || event.metaKey;
  const opens = withCommand
    ? event.key.toLowerCase() === "k" && !event.shiftKey
    : event.key === "/" && !isTyping(event) && !hasMaterialSearch();
  if (!opens) return;
  event.preventDefault();
  event.stopPropagation();
  openSearch();
}

function onClick(event) {
  if (!event.target.closest?.(".wl-search-open")) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  openSearch();
}

export function watchSearchOpeners() {
  // Captured, so that they come before Material's shortcuts and instant navigation.
  document.addEventListener("keydown", onKey, true);
  document.addEventListener("click", onClick, true);
}
