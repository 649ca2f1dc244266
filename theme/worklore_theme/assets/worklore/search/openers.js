// The ways into search: the header's link, "/" and Ctrl-K or Cmd-K.
import { hasMaterialSearch } from "../material.js";

// What is typed while the dialog's code is still on its way.
let typedAhead = null;

async function openSearch() {
  const box = document.querySelector(".wl-search__input");
  if (box) {
    box.focus();
    box.select();
  } else if (typedAhead === null) {
    typedAhead = "";
    try {
      const { openDialog } = await import("./dialog.js");
      openDialog(typedAhead);
    } finally {
      typedAhead = null;
    }
  }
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
  if (typedAhead !== null && !withCommand && event.key.length === 1) typedAhead += event.key;
  else if (opens) openSearch();
  else return;
  event.preventDefault();
  event.stopPropagation();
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
