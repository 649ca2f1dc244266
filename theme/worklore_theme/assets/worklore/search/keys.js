// Keyboard use of a search panel. Focus really moves, so a result is an ordinary link.
export function watchKeys(panel, input) {
  panel.addEventListener("keydown", (event) => {
    event.stopPropagation(); // Material reads single letters as shortcuts
    // An input method is using these keys. Safari tells so only by the key code.
    if (event.isComposing || event.keyCode === 229) return;
    const stops = [input, ...panel.querySelectorAll(".wl-hit, .wl-search__more:not([hidden])")];
    const at = stops.indexOf(event.target);
    if (at < 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[at + step]?.focus();
    } else if (at > 0 && /^(\S|Backspace)$/u.test(event.key)) {
      input.focus();
    }
  });
}
