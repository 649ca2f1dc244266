// Draws a graph in SVG, and lets the reader move around it. Labels keep their size.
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
    for (const node of this.nodes) {
      const size = (node.isSource ? 4 : 5) + Math.min(5, Math.sqrt(node.neighbours.size));
      Object.assign(node, { size, screen: [0, 0], label: shorten(node.title) });
    }
    this.#build();
    this.#allowZoom();
    this.#allowDrag();
    this.#allowKeys();
    const animates = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    let frame = 0;
    this.settled = layOut(d3, graph, () => {
      // Drawing a large graph costs more than moving it, so only some steps are shown.
      if (animates && frame++ % Math.ceil(this.nodes.length / 100) === 0) this.#refresh();
      return stage.isConnected;
    }).then(() => new ResizeObserver(() => this.#refresh()).observe(stage));
  }

  #build() {
    this.svg = this.d3.select(this.stage).append("svg");
    this.svg.attr({ role: "group", "aria-label": strings.graph });
    const lines = this.svg.append("g").attr("class", "wl-graph__links");
    this.lines = lines.selectAll("line").data(this.links).enter().append("line");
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
    this.circles = this.dots.append("circle");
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
    const [midX, midY] = [this.stage.clientWidth / 2, this.stage.clientHeight / 2];
    this.zoom.scale(this.zoom.scale() * factor);
    this.zoom.translate([midX + (left - x) * factor, midY + (top - y) * factor]);
    this.#moved();
  }

  #moved() {
    this.#isFitted = false;
    this.#refresh();
  }

  #activate(node) {
    this.#active = node;
    this.svg.classed("wl-graph--active", node !== null);
    this.dots.classed("wl-graph__near", (dot) => dot === node || node?.neighbours.has(dot));
    this.lines.classed("wl-graph__near", ({ source, target }) => [source, target].includes(node));
    this.#drawLabels();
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
    const shrink = Math.min(1, 1.2 * Math.sqrt(this.zoom.scale()) - 0.1);
    for (const node of this.nodes) {
      node.screen = [left + node.x * across, top + node.y * down];
      node.radius = Math.max(1, node.size * (node.isSource ? shrink : Math.sqrt(shrink)));
    }
    this.lines.attr({
      x1: (link) => link.source.screen[0],
      y1: (link) => link.source.screen[1],
      x2: (link) => link.target.screen[0],
      y2: (link) => link.target.screen[1],
    });
    this.circles.attr({
      cx: (node) => node.screen[0],
      cy: (node) => node.screen[1],
      r: (node) => node.radius,
      "stroke-width": 1.5 * shrink,
    });
    this.#drawLabels();
  }

  #drawLabels() {
    const nodes = this.#active ? [this.#active, ...this.#active.neighbours] : this.nodes;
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
