// The form with its results: the content of both the dialog and the search page.
import { element } from "../dom.js";
import { loadStyles, setting } from "../site.js";
import { strings } from "../strings.js";
import { find, isFiltered } from "./engine.js";
import { SearchForm } from "./form.js";
import { watchKeys } from "./keys.js";
import { resultItem } from "./result.js";
import { currentShards } from "./shard.js";
import { termsOf } from "./tokens.js";

const LONGEST_QUERY = 200;
const TYPING_PAUSE_MS = 120;
const FIRST_RESULTS = 10;
const MORE_RESULTS = 30;

await loadStyles("search/search.css");

export class SearchPanel {
  #status = element("p", { class: "wl-search__status", role: "status" });
  #list = element("ol", { id: "search-results", class: "wl-search__results" });
  #more = element("button", { type: "button", class: "wl-search__more", hidden: "" });
  #body = element("div", { class: "wl-search__body" }, this.#status, this.#list, this.#more);
  #turn = 0; // only the newest search may show its answer
  #timer;
  #answer;

  /** `onSearch` gets the form's values whenever they change. */
  constructor(values, onSearch) {
    this.onSearch = onSearch;
    this.form = new SearchForm(values, () => {
      this.#begin();
      this.#timer = setTimeout(() => this.search(), TYPING_PAUSE_MS);
    });
    this.root = element("div", { class: "wl-search" }, this.form.root, this.#body);
    this.form.root.addEventListener("submit", (event) => event.preventDefault());
    this.#more.addEventListener("click", () => this.#showMore());
    watchKeys(this.root, this.form.input);
  }

  /** Calls `callback` for Enter in the query box, unless an input method is using the key. */
  onEnter(callback) {
    this.form.input.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing && event.keyCode !== 229) callback();
    });
  }

  /** Resolves to the first result's link, if there is one and no newer search has begun. */
  async search(count = FIRST_RESULTS) {
    const turn = this.#begin();
    const values = this.form.values;
    const refusal = refusalOf(values);
    if (refusal) return this.#finish(refusal);
    try {
      const isEmpty = !values.q.trim() && !isFiltered(values);
      if (isEmpty) this.#finish(strings.hint);
      else if (!this.#list.firstChild) this.#status.textContent = strings.searching;
      const answer = await find(await currentShards(), values);
      if (turn !== this.#turn) return undefined;
      this.form.offer(answer);
      if (isEmpty) return undefined;
      const items = await resultItems(answer, 0, count);
      if (turn === this.#turn) return this.#finish(summaryOf(answer, values), answer, items);
    } catch (error) {
      if (turn === this.#turn) this.#fail(error);
    }
    return undefined;
  }

  /** What `restore` needs. `opened` is the element that the reader is leaving by, if any. */
  state(opened) {
    const links = [...this.#list.querySelectorAll("a")];
    return {
      values: this.form.values,
      count: Math.max(links.length, FIRST_RESULTS),
      opened: links.indexOf(opened),
      scrolled: { list: this.#body.scrollTop, page: scrollY },
    };
  }

  async restore({ count, opened, scrolled }) {
    if (!(await this.search(count))) return;
    this.#list.querySelectorAll("a")[opened]?.focus({ preventScroll: true });
    this.#body.scrollTop = scrolled.list;
    scrollTo(0, scrolled.page);
  }

  #begin() {
    clearTimeout(this.#timer);
    delete this.#list.dataset.total;
    this.#list.setAttribute("aria-busy", "true");
    this.onSearch(this.form.values);
    return ++this.#turn;
  }

  #finish(message, answer = { hits: [] }, items = []) {
    this.#answer = answer;
    this.#status.textContent = [...this.form.warnings, message].join(" ");
    this.#list.replaceChildren(...items);
    this.#list.removeAttribute("aria-busy");
    this.#list.dataset.total = answer.hits.length;
    this.#body.scrollTop = 0;
    this.#offerMore();
    return this.#list.querySelector("a");
  }

  #fail(error) {
    console.warn(error);
    this.#finish(strings.failed);
    delete this.#list.dataset.total; // unknown, which is not zero
  }

  #offerMore() {
    const left = this.#answer.hits.length - this.#list.children.length;
    this.#more.hidden = left === 0;
    this.#more.textContent = strings.more(left);
  }

  async #showMore() {
    const answer = this.#answer;
    const shown = this.#list.children.length;
    try {
      const items = await resultItems(answer, shown, MORE_RESULTS);
      if (answer !== this.#answer || shown !== this.#list.children.length) return;
      this.#list.append(...items);
      items[0].querySelector("a").focus();
      this.#offerMore();
    } catch (error) {
      if (answer === this.#answer) this.#fail(error);
    }
  }
}

function refusalOf({ q }) {
  if (setting("search") === "off") return strings.off;
  if ([...q].length > LONGEST_QUERY) return strings.tooLong(LONGEST_QUERY);
  return q.trim() && termsOf(q).length === 0 ? strings.noWords : null;
}

function resultItems({ hits, terms }, from, count) {
  return Promise.all(hits.slice(from, from + count).map((hit) => resultItem(hit, terms)));
}

function summaryOf({ hits, unfiltered, terms, absent }, { q }) {
  const partial = hits.filter((hit) => hit.isPartial).length;
  if (partial > 0) return strings.foundPartly(hits.length - partial, partial);
  if (hits.length > 0) return strings.found(hits.length);
  if (unfiltered > 0) return `${strings.nothingFiltered} ${strings.hiddenByFilters(unfiltered)}`;
  if (!q.trim()) return strings.nothingFiltered;
  const isToBlame = absent.length > 0 && absent.length < terms.length;
  const blame = isToBlame ? ` ${strings.absent(absent.map((term) => term.text))}` : "";
  return strings.nothing(q.trim()) + blame;
}
