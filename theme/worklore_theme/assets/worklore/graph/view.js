// Draws a graph in SVG, and lets the reader move around it. Dots and labels keep their size.
import { siteUrl } from "../site.js";
import { kindName, strings } from "../strings.js";
import { placeLabels, shorten } from "./labels.js";
import { layOut } from "./layout.js";

const PADDING = 36;
const DRAG_THRESHOLD = 4;
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export class GraphView {
  #active = null;
  #isFitted = true;
  #stretch = [1, 1];

  constructor(d3, stage, graph) {
    Object.assign(this, { d3, stage }, graph);
    const shrink = this.nodes.length > 150 ? 0.55 : 1;
    for (const node of this.nodes) {
      const size = (node.isSource ? 4 : 5) + Math.min(5, Math.sqrt(node.neighbours.size));
      Object.assign(node, { radius: size * shrink, label: shorten(node.title) });
    }
    this.#build();
    this.#allowZoom();
    this.#allowDrag();
    this.#allowKeys();
    const animates = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.settled = layOut(d3, graph, () => {
      if (animates) this.#refresh();
      return stage.isConnected;
    }).then(() => new ResizeObserver(() => this.#refresh()).observe(stage));
  }

  #build() {
    this.svg = this.d3.select(this.stage).append("svg");
    this.svg.attr({ role: "group", "aria-label": strings.graph });
    this.lines = this.svg.append("path").attr("class", "wl-graph__links");
    this.activeLines = this.svg.append("path").attr("class", "wl-graph__links--active");
    this.dots = this.svg.append("g").selectAll("a").data(this.nodes).enter().append("a");
    this.dots.attr({
      class: "wl-graph__node",
      href: (node) => siteUrl(node.url),
      tabindex: (_, index) => (index === 0 ? 0 : -1),
      "data-kind": (node) => node.kind,
      "aria-current": (node) => (node.isFocus ? "page" : null),
      "aria-label": (node) => `${node.title} (${kindName(node.kind)})`,
    });
    this.dots.append("title").text((node) => node.title);
    this.dots.append("circle").attr("r", (node) => node.radius);
    this.dots.on("mouseenter", (node) => this.#activate(node));
    this.dots.on("focus", (node) => this.#activate(node));
    this.dots.on("mouseleave", () => this.#activate(null)).on("blur", () => this.#activate(null));
    this.labels = this.svg.append("g").attr({ class: "wl-graph__labels", "aria-hidden": true });
  }

  #allowZoom() {
    this.zoom = this.d3.behavior.zoom().scaleExtent([0.02, 8]);
    this.zoom.on("zoom", () => this.#moved());
    this.svg.call(this.zoom).on("dblclick.zoom", null).on("MozMousePixelScroll.zoom", null);
    // A plain wheel scrolls the page, as it does everywhere else.
    const keepForPage = (event) => event.ctrlKey || event.metaKey || event.stopPropagation();
    this.stage.addEventListener("wheel", keepForPage, { capture: true, passive: true });
  }

  #allowDrag() {
    const drag = this.d3.behavior.drag().origin(({ screen: [x, y] }) => ({ x, y }));
    let start;
    drag.on("dragstart", (node) => {
      start = node.screen;
      this.d3.event.sourceEvent.stopPropagation();
    });
    drag.on("drag", (node) => {
      const { x, y } = this.d3.event;
      const [left, top] = this.zoom.translate();
      node.x = node.px = (x - left) / this.zoom.scale() / this.#stretch[0];
      node.y = node.py = (y - top) / this.zoom.scale() / this.#stretch[1];
      this.#moved();
    });
    this.dots.call(drag);
    // D3 cancels the click after any movement, and a hand is never quite still.
    drag.on("dragend", (node) => {
      const distance = Math.hypot(node.screen[0] - start[0], node.screen[1] - start[1]);
      if (distance > 0 && distance < DRAG_THRESHOLD) location.assign(siteUrl(node.url));
    });
  }

  /** The graph is one stop for Tab; the arrow keys go from node to node. */
  #allowKeys() {
    this.dots.on("keydown", (_, index) => {
      const step = STEPS[this.d3.event.key];
      if (!step) return;
      this.d3.event.preventDefault();
      const next = (index + step + this.nodes.length) % this.nodes.length;
      this.dots.attr("tabindex", (_, n) => (n === next ? 0 : -1));
      if (!this.#isFitted) this.#centreOn(this.nodes[next].screen, 1);
      this.dots[0][next].focus({ preventScroll: true });
    });
  }

  zoomBy(factor) {
    const [least, most] = this.zoom.scaleExtent();
    const scale = Math.max(least, Math.min(most, this.zoom.scale() * factor));
    const { clientWidth, clientHeight } = this.stage;
    this.#centreOn([clientWidth / 2, clientHeight / 2], scale / this.zoom.scale());
  }

  showAll() {
    this.#isFitted = true;
    this.#refresh();
  }

  #centreOn([x, y], factor) {
    const [left, top] = this.zoom.translate();
    const { clientWidth, clientHeight } = this.stage;
    this.zoom.scale(this.zoom.scale() * factor);
    this.zoom.translate([clientWidth / 2 + (left - x) * factor, clientHeight / 2 + (top - y) * factor]);
    this.#moved();
  }

  #moved() {
    this.#isFitted = false;
    this.#refresh();
  }

  #activate(node) {
    this.#active = node;
    this.svg.classed("wl-graph--active", node !== null);
    this.dots.classed("wl-graph__node--near", (dot) => dot === node || node?.neighbours.has(dot));
    this.#refresh();
  }

  /** Fills the stage, stretching the longer way a little to make room for labels. */
  #fit() {
    const sizes = [this.stage.clientWidth, this.stage.clientHeight];
    const ranges = ["x", "y"].map((axis) => this.d3.extent(this.nodes, (node) => node[axis]));
    const room = ranges.map(([low, high], n) => (sizes[n] - 2 * PADDING) / (high - low + 1));
    const scale = Math.max(0.02, Math.min(1.4, ...room));
    this.#stretch = room.map((most) => Math.max(1, Math.min(1.8, (0.85 * most) / scale)));
    const middles = ranges.map(([low, high], n) => ((low + high) / 2) * scale * this.#stretch[n]);
    this.zoom.scale(scale).translate(sizes.map((size, n) => size / 2 - middles[n]));
  }

  #refresh() {
    if (this.#isFitted) this.#fit();
    const [left, top] = this.zoom.translate();
    const [across, down] = this.#stretch.map((stretch) => stretch * this.zoom.scale());
    for (const node of this.nodes) node.screen = [left + node.x * across, top + node.y * down];
    const active = this.#active;
    const path = (links) => links.map((l) => `M${l.source.screen}L${l.target.screen}`).join("");
    const touchesActive = ({ source, target }) => source === active || target === active;
    this.lines.attr("d", path(this.links));
    this.activeLines.attr("d", path(this.links.filter(touchesActive)));
    this.dots.attr("transform", (node) => `translate(${node.screen})`);
    this.#drawLabels(active ? [active, ...active.neighbours] : this.nodes);
  }

  #drawLabels(nodes) {
    const places = placeLabels(nodes, this.stage.clientWidth, this.stage.clientHeight);
    const texts = this.labels.selectAll("text").data([...places.keys()]);
    texts.enter().append("text");
    texts.exit().remove();
    texts.text((node) => node.label.text).attr({
      x: (node) => node.screen[0] + places.get(node)[0],
      y: (node) => node.screen[1] + places.get(node)[1],
      "font-weight": (node) => (node.isFocus || node === this.#active ? 700 : null),
    });
  }
}
