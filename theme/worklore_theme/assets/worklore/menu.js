// Opens Material's menu to the keyboard. On a narrow screen it is a drawer, worked by labels
// that take no focus. interactive.css keeps focus off whatever has slid out of sight.
import { strings } from "./strings.js";

const OPENER = '.md-header [for="__drawer"]';
const DRAWER = ".md-sidebar--primary";
// Each opens or closes a panel of the drawer.
const PANEL_LABELS = `${DRAWER} :is([data-md-level] > .md-nav__title, [for="__toc"])`;

const toggle = () => document.getElementById("__drawer");
const opener = () => document.querySelector(OPENER);
const isShown = (node) => node.offsetParent && getComputedStyle(node).visibility === "visible";

function focusFirst(within) {
  const candidates = within.querySelectorAll(':scope .md-nav__list :is(a, [tabindex="0"])');
  [...candidates].find(isShown)?.focus({ preventScroll: true });
}

function onChange({ target }) {
  if (target === toggle()) opener()?.setAttribute("aria-expanded", target.checked);
}

/** Focus follows the panel that slides in or out. */
function press(label) {
  label.click();
  const { control } = label;
  const panel = control.parentElement.querySelector(":scope > .md-nav");
  if (!control.checked) [...control.labels].find(isShown)?.focus({ preventScroll: true });
  else focusFirst(panel ?? document.querySelector(DRAWER));
}

function onKey(event) {
  const { key, target } = event;
  if (!opener() || !isShown(opener())) return;
  if (key === "Escape" && toggle().checked) {
    toggle().click();
    opener().focus();
  } else if ((key === "Enter" || key === " ") && target.matches(`${OPENER}, ${DRAWER} label`)) {
    event.preventDefault();
    event.stopPropagation(); // Material would click the label again
    press(target);
  }
}

/** An open drawer covers the page, so it closes when focus moves there. */
function onFocus({ target }) {
  if (toggle()?.checked && !target.closest(DRAWER) && target.matches(":focus-visible")) {
    toggle().click();
  }
}

export function prepareMenu() {
  for (const label of document.querySelectorAll(`${OPENER}, ${PANEL_LABELS}`)) label.tabIndex = 0;
  const attributes = { role: "button", "aria-label": strings.menu, "aria-expanded": false };
  for (const attribute of Object.entries(attributes)) opener()?.setAttribute(...attribute);
}

export function watchMenu() {
  document.addEventListener("change", onChange);
  document.addEventListener("keydown", onKey, { capture: true });
  document.addEventListener("focusin", onFocus);
}
