// Which nodes show their titles, and where: as many as fit without touching.
const LINE = 14;
const LONGEST = 26; // in the widths of a Latin letter
const LETTER_WIDTH = 6.4;
const CROWD = 120;
const AREA_PER_LABEL_IN_CROWD = 20_000;

/** A title cut to fit, with its rough width in pixels. */
export function shorten(title) {
  let text = "";
  let units = 0;
  for (const letter of title) {
    if (units >= LONGEST) return { text: `${text}…`, width: (units + 2) * LETTER_WIDTH };
    text += letter;
    units += letter >= "\u2e80" ? 2 : 1;
  }
  return { text, width: units * LETTER_WIDTH };
}

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function boxOf({ screen: [x, y], radius }) {
  return { left: x - radius, right: x + radius, top: y - radius, bottom: y + radius };
}

/** Below, above, right and left of a node, where that is inside the stage. */
function spotsFor({ screen: [x, y], radius, label }, width, height) {
  const half = label.width / 2;
  const nudge = Math.max(half + 4, Math.min(x, width - half - 4)) - x;
  const away = radius + 2 + LINE / 2;
  const aside = radius + 4 + half;
  const offsets = [[nudge, away], [nudge, -away], [aside, 0], [-aside, 0]];
  return offsets
    .map(([dx, dy]) => ({
      offset: [dx, dy],
      left: x + dx - half,
      right: x + dx + half,
      top: y + dy - LINE / 2,
      bottom: y + dy + LINE / 2,
    }))
    .filter((box) => box.left >= 0 && box.right <= width && box.top >= 0 && box.bottom <= height);
}

/** node → the label's offset from it. Earlier nodes are served first. */
export function placeLabels(nodes, width, height) {
  const visible = nodes.filter(({ screen: [x, y] }) => x > 0 && x < width && y > 0 && y < height);
  // In a crowd a label has to cover some dots, so there are few, and a halo keeps them readable.
  const isCrowd = visible.length > CROWD;
  const most = isCrowd ? (width * height) / AREA_PER_LABEL_IN_CROWD : CROWD;
  const buttons = { left: width - 44, right: width, top: 0, bottom: 108 };
  const taken = [buttons, ...(isCrowd ? [] : visible.map(boxOf))];
  const places = new Map();
  for (const node of visible) {
    const spots = spotsFor(node, width, height);
    const free = spots.find((spot) => !taken.some((other) => overlap(other, spot)));
    const box = free ?? (places.size === 0 ? spots[0] : null);
    if (!box) continue;
    taken.push(box);
    places.set(node, box.offset);
    if (places.size >= most) break;
  }
  return places;
}
