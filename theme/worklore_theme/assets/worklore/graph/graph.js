// The graph of wiki pages and their sources: loads it, and sets the frame around it.
import { element } from "../dom.js";
import { fetchOk, loadLibrary, loadStyles } from "../site.js";
import { kindName, strings } from "../strings.js";
import { GraphView } from "./view.js";

const SOURCE_KINDS = ["session", "task", "spec", "document"];
const DETAIL_KINDS = ["entity", "term", "rule", "conflict", "open_question"];
const KINDS = ["wiki", ...DETAIL_KINDS, ...SOURCE_KINDS];
let library;

await loadStyles("graph/graph.css");

async function readData({ dataset }) {
  return dataset.graph ? JSON.parse(dataset.graph) : (await fetchOk(dataset.src)).json();
}

function connect(data) {
  const nodes = data.nodes.map((node) => ({
    ...node,
    kind: KINDS.includes(node.kind) ? node.kind : "wiki", // the five skeleton pages
    isSource: SOURCE_KINDS.includes(node.kind),
    isFocus: node.id === data.focus,
    neighbours: new Set(),
  }));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const links = [];
  for (const [source, target] of data.links.map((ids) => ids.map((id) => byId.get(id)))) {
    if (!source || !target || source === target || source.neighbours.has(target)) continue;
    source.neighbours.add(target);
    target.neighbours.add(source);
    links.push({ source, target });
  }
  // Labels are given out in this order while there is room, and arrow keys follow it.
  nodes.sort(
    (a, b) =>
      b.isFocus - a.isFocus || a.isSource - b.isSource || b.neighbours.size - a.neighbours.size,
  );
  return { nodes, links };
}

function controls(view) {
  const button = (symbol, label, action) => {
    const node = element("button", { type: "button", title: label, "aria-label": label }, symbol);
    node.addEventListener("click", action);
    return node;
  };
  return element(
    "div",
    { class: "wl-graph__controls" },
    button("+", strings.zoomIn, () => view.zoomBy(1.5)),
    button("−", strings.zoomOut, () => view.zoomBy(1 / 1.5)),
    button("⤢", strings.fit, () => view.showAll()),
  );
}

function legend(nodes) {
  const entries = KINDS.filter((kind) => nodes.some((node) => node.kind === kind)).map((kind) =>
    element("span", { "data-kind": kind }, kindName(kind)),
  );
  const hint = element("span", { class: "wl-graph__hint" }, strings.graphHint);
  return element("div", { class: "wl-graph__legend" }, ...entries, hint);
}

export async function enhance(container) {
  try {
    const [d3, data] = await Promise.all([(library ??= loadLibrary("d3")), readData(container)]);
    const graph = connect(data);
    if (graph.nodes.length === 0 || !container.isConnected) return;
    const stage = element("div", { class: "wl-graph__stage" });
    container.dataset.size = graph.nodes.length > 25 ? "large" : "small";
    container.replaceChildren(stage, legend(graph.nodes));
    const view = new GraphView(d3, stage, graph);
    stage.append(controls(view));
    await view.settled;
    container.dataset.settled = "";
  } catch (error) {
    console.warn(error);
    library = undefined;
    container.replaceChildren(element("p", { class: "wl-graph__failure" }, strings.graphFailed));
  }
}
