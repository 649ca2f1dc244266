// Where the nodes go: D3's force layout, from a fixed start so that it always ends the same.
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const FRAME_BUDGET_MS = 25;

/** Moves the nodes a frame's worth at a time, while `onFrame` returns true. */
export async function layOut(d3, { nodes, links }, onFrame) {
  nodes.forEach((node, index) => {
    const radius = 20 * Math.sqrt(index);
    node.x = radius * Math.cos(index * GOLDEN_ANGLE);
    node.y = radius * Math.sin(index * GOLDEN_ANGLE);
  });
  const fewerLinks = (link) => Math.min(link.source.neighbours.size, link.target.neighbours.size);
  const force = d3.layout
    .force()
    .size([0, 0])
    .nodes(nodes)
    .links(links)
    .linkDistance(60)
    .linkStrength((link) => 1 / Math.sqrt(fewerLinks(link)))
    .charge((node) => (node.isSource ? -250 : -600))
    .gravity(0.15)
    .theta(1);
  force.start().stop();
  for (let heat = 0.1; heat > 0.006; ) {
    const deadline = performance.now() + FRAME_BUDGET_MS;
    // Stopped after each step, so that D3's own timer never adds one.
    do force.alpha((heat *= 0.985)).tick();
    while (heat > 0.006 && performance.now() < deadline);
    force.stop();
    if (!onFrame()) return;
    await new Promise((resolve) => setTimeout(resolve));
  }
}
