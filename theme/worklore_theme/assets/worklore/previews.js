// A card with the title and description of the page that a link leads to.
import { element, placeBeside } from "./dom.js";
import { fetchOk, siteRoot } from "./site.js";

const DELAY_MS = 300;
const HAS_ITS_OWN = ".wl-cite, .wl-graph, .wl-search, [data-preview], [download]";
const summaries = new Map();
const card = element("div", { id: "wl-preview", class: "wl-preview", role: "tooltip" });
let current = null;
let timer;

function previewable(node) {
  const link = node.closest?.(".md-content a[href]");
  if (!(link instanceof HTMLAnchorElement) || link.closest(HAS_ITS_OWN)) return null;
  const isPage = link.href.startsWith(siteRoot.href) && /(\/|\.html)$/.test(link.pathname);
  return isPage && link.pathname !== location.pathname ? link : null;
}

async function summarise(path) {
  const html = await (await fetchOk(path)).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  const heading = page.querySelector("h1");
  heading?.querySelector(".headerlink")?.remove();
  return {
    title: heading?.textContent.trim() || page.title,
    description: page.querySelector('meta[name="description"]')?.content ?? "",
  };
}

async function show(link) {
  const path = link.pathname;
  if (!summaries.has(path)) summaries.set(path, summarise(path).catch(() => null));
  const summary = await summaries.get(path);
  if (!summary) summaries.delete(path);
  if (!summary?.title || link !== current || !link.isConnected) return;
  if (!summary.description && summary.title === link.textContent.trim()) return; // nothing new
  const description = summary.description ? element("p", {}, summary.description) : "";
  card.replaceChildren(element("strong", {}, summary.title), description);
  document.body.append(card);
  link.setAttribute("aria-describedby", card.id);
  placeBeside(card, link);
}

function hide() {
  clearTimeout(timer);
  card.remove();
  current?.removeAttribute("aria-describedby");
  current = null;
}

function point(event) {
  if (event.pointerType === "touch" || card.contains(event.target)) return;
  const link = previewable(event.target);
  if (link === current) return;
  hide();
  current = link;
  if (link) timer = setTimeout(show, DELAY_MS, link);
}

export function watchPreviews() {
  document.addEventListener("pointerover", point);
  document.addEventListener("focusin", (event) => {
    if (event.target.matches(":focus-visible")) point(event);
  });
  document.addEventListener("focusout", (event) => event.target === current && hide());
  document.addEventListener("click", hide);
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());
  document.addEventListener("scroll", () => card.isConnected && placeBeside(card, current), {
    capture: true,
    passive: true,
  });
}
