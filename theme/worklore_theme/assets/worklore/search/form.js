// The query box and the filters.
import { element } from "../dom.js";
import { kindName, strings } from "../strings.js";
import { FILTERS, isFiltered } from "./engine.js";

const DATES = ["since", "until"];
const FIELDS = ["q", ...FILTERS];

/** The fields that are set, as a URL's query string. */
export function queryString(values) {
  const text = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return text && `?${text}`;
}

function choice(name, anything) {
  const first = element("option", { value: "" }, anything);
  return element("select", { name, "aria-label": strings[name] }, first);
}

function dateField(name) {
  return element("label", {}, strings[name], element("input", { name, type: "date" }));
}

/** Keeps the first option and the chosen one. A list that is already right is left alone. */
function setOptions(select, values, label) {
  const chosen = select.value;
  const wanted = [...new Set(["", ...values, chosen])];
  if (wanted.join("\n") === [...select.options].map((option) => option.value).join("\n")) return;
  const options = wanted.slice(1).map((value) => element("option", { value }, label(value)));
  select.replaceChildren(select.options[0], ...options);
  select.value = chosen;
}

export class SearchForm {
  input = element("input", {
    name: "q",
    type: "search",
    class: "wl-search__input",
    placeholder: strings.placeholder,
    "aria-label": strings.search,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "search",
  });
  box = element("div", { class: "wl-search__box" }, this.input);
  #refused;
  #clear = element("button", { type: "button", hidden: "" }, strings.clearFilters);
  root = element(
    "form",
    { class: "wl-search__form", role: "search", novalidate: "" },
    this.box,
    element(
      "div",
      { class: "wl-search__filters" },
      choice("kind", strings.anyKind),
      choice("developer", strings.anyDeveloper),
      dateField("since"),
      dateField("until"),
      this.#clear,
    ),
  );

  /** `onChange` is not called for the letters that an input method has yet to convert. */
  constructor(values, onChange) {
    const changed = (event) => {
      this.#refused = [];
      this.#clear.hidden = !isFiltered(this.values);
      if (!event?.isComposing) onChange();
    };
    this.offer({ kinds: [values.kind ?? ""], developers: [values.developer ?? ""] });
    for (const name of FIELDS) this.root.elements[name].value = values[name] ?? "";
    // A date field silently drops what is not a date.
    const refused = DATES.filter((name) => values[name] && !this.values[name]);
    this.#refused = refused.map((name) => strings.notADate(name, values[name].slice(0, 40)));
    this.#clear.hidden = !isFiltered(this.values);
    this.root.addEventListener("input", changed);
    this.input.addEventListener("compositionend", changed);
    this.#clear.addEventListener("click", () => {
      for (const name of FILTERS) this.root.elements[name].value = "";
      this.input.focus();
      changed();
    });
  }

  get values() {
    return Object.fromEntries(FIELDS.map((name) => [name, this.root.elements[name].value]));
  }

  /** What is wrong with the dates, as sentences. */
  get warnings() {
    const { since, until } = this.values;
    return [...this.#refused, ...(since && until && since > until ? [strings.backwards] : [])];
  }

  offer({ kinds, developers }) {
    setOptions(this.root.elements.kind, kinds, kindName);
    setOptions(this.root.elements.developer, developers, String);
  }
}
