// One search result, as a link.
import { element } from "../dom.js";
import { siteUrl } from "../site.js";
import { kindName, strings } from "../strings.js";
import { excerpt, highlight } from "./excerpt.js";

export function resultItem({ url, title, kind, text, developer, date, demoted }, terms) {
  const part = (name, ...children) => element("span", { class: `wl-hit__${name}` }, ...children);
  const facts = [developer, date, demoted && strings.superseded].filter(Boolean).join(" · ");
  const link = element(
    "a",
    { class: "wl-hit", href: siteUrl(url) },
    part("title", ...highlight(title || url, terms)),
    part("facts", part("kind", kindName(kind)), " ", facts),
    part("excerpt", ...excerpt(text, terms)),
  );
  return element("li", {}, link);
}
