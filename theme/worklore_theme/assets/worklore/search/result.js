// One search result, as a link.
import { element } from "../dom.js";
import { siteUrl } from "../site.js";
import { kindName, strings } from "../strings.js";
import { excerpt, highlight } from "./excerpt.js";
import { MARK } from "./journey.js";

export async function resultItem({ page, missing, isPartial }, terms) {
  const { url, title, text } = await page.shard.document(page);
  const part = (name, ...children) => element("span", { class: `wl-hit__${name}` }, ...children);
  const replaced = page.kind === "file" ? strings.renamed : strings.superseded;
  const marks = [page.captured && strings.captured, page.demoted && replaced];
  const facts = [page.developer, page.date, ...marks].filter(Boolean);
  const words = terms.map((term) => (term.isQuoted ? `"${term.text}"` : term.text)).join(" ");
  const address = new URL(siteUrl(url));
  if (words) address.searchParams.set(MARK, words);
  const link = element(
    "a",
    { class: "wl-hit", href: address },
    part("title", ...highlight(title || url, terms)),
    part("facts", part("kind", kindName(page.kind)), " ", facts.join(" · ")),
    part("excerpt", ...excerpt(text, terms)),
    isPartial ? part("partial", strings.partial(missing.map((term) => term.text))) : null,
  );
  return element("li", isPartial ? { "data-partial": "" } : {}, link);
}
