// @ts-check
// Naming places in a plot, clear of each other and of the arrows. A box is its left, top, width and height.

const LABEL_HEIGHT = 13, WIDEST_LABEL = 190;
// What a turn from straight outwards, of a radian, and a line across the leader or close by are worth, in pixels of distance.
const TURN_COST = 22, CROSSING_COST = 14;
const LABEL_SPOTS = [0, 10, 20, 32, 46, 62, 80]
  .flatMap((distance) => [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6].map((steps) => ({ distance, turn: (steps * Math.PI) / 8 })))
  .map((spot) => ({ ...spot, cost: spot.distance + TURN_COST * Math.abs(spot.turn) }))
  .sort((a, b) => a.cost - b.cost);

/** @param {number[]} box @param {number} by */
const grown = ([x, y, width, height], by) => [x - by, y - by, width + 2 * by, height + 2 * by];

/** @param {number[]} a @param {number[]} b */
const overlap = (a, b) => [0, 1].every((side) => a[side] < b[side] + b[side + 2] && b[side] < a[side] + a[side + 2]);

/** @param {number[]} box @param {number} x @param {number} y */
const nearestIn = ([left, top, width, height], x, y) =>
  [Math.min(Math.max(x, left), left + width), Math.min(Math.max(y, top), top + height)];

/**
 * The two ends of the part of a line that is in a box, or none.
 * @param {number[][]} ends @param {number[]} box
 */
function partWithin([from, to], box) {
  let enters = 0, leaves = 1;
  for (const side of [0, 1]) {
    const edges = [box[side], box[side] + box[side + 2]].map((edge) => (edge - from[side]) / (to[side] - from[side] || 1e-9));
    [enters, leaves] = [Math.max(enters, Math.min(...edges)), Math.min(leaves, Math.max(...edges))];
  }
  return enters > leaves ? [] : [enters, leaves].map((share) => from.map((start, side) => start + share * (to[side] - start)));
}

/**
 * Lines that only touch do not.
 * @param {number[][]} a @param {number[][]} b
 */
const crosses = (a, b) => [[a, b], [b, a]].every(([[from, to], ends]) => {
  const [first, second] = ends.map(([x, y]) => (to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]));
  return first * second < -1;
});

/**
 * The first ones choose first, as near their places and as far outwards as they can. One that stands off gets a
 * leader. A name for which there is no room is left to the tooltip.
 * @param {Plot} plot @param {{text: string, x: number, y: number}[]} labels @param {number} gap @param {number[][][]} shafts
 */
function placedLabels(plot, labels, gap, shafts) {
  /** @type {{text: string, box: number[], leader: number[][] | null}[]} */
  const placed = [];
  const lines = [...shafts], inView = labels.filter(({ x, y }) => plot.holds(x, y));
  for (const label of inView) {
    const { x, y } = label, text = fitted(label.text, Math.min(WIDEST_LABEL, plot.width / 2)), width = widthOf(text);
    const outwards = Math.atan2(y - plot.screenY(0), x - plot.screenX(0));
    const others = inView.filter((other) => other !== label).map((other) => [other.x, other.y, 0, 0]);
    let best, least = Infinity;
    for (const { distance, turn, cost } of LABEL_SPOTS) {
      if (cost >= least) break;
      const right = Math.cos(outwards + turn), down = Math.sin(outwards + turn);
      const aside = (/** @type {number} */ share) => Math.max(-1, Math.min(1, 2.5 * share)) / 2 - 0.5;
      const [left, top] = nearestIn([MARGIN.left + 2, MARGIN.top + 2, plot.width - width - 4, plot.height - LABEL_HEIGHT - 4],
        x + right * (gap + distance) + aside(right) * width, y + down * (gap + distance) + aside(down) * LABEL_HEIGHT);
      const box = [left, top, width, LABEL_HEIGHT], padded = grown(box, 2), end = nearestIn(box, x, y), leader = [[x, y], end];
      const length = Math.hypot(end[0] - x, end[1] - y), isBeside = length < gap + 5;
      if (length < gap - 1 || placed.some((other) => overlap(padded, other.box) || partWithin(leader, other.box).length)) continue;
      const clear = isBeside ? grown(box, gap + 4) : padded;
      if (others.some((other) => overlap(clear, other)) || lines.some((line) => partWithin(line, padded).length)) continue;
      const isInTheWay = (/** @type {number[][]} */ line) => crosses(line, leader) || (!isBeside && partWithin(line, grown(box, 6)).length);
      const total = cost + CROSSING_COST * lines.filter(isInTheWay).length;
      if (total < least) [best, least] = [{ text, box, leader: isBeside ? null : leader }, total];
    }
    if (best) placed.push(best);
    if (best?.leader) lines.push(best.leader);
  }
  return placed;
}

/** @param {Plot} plot @param {Pen} pen @param {{text: string, x: number, y: number}[]} labels @param {number} gap @param {number[][][]} shafts */
function paintLabels(plot, pen, labels, gap, shafts = []) {
  for (const { text, box, leader } of placedLabels(plot, labels, gap, shafts)) {
    if (leader) pen.line("muted", leader, 0.8);
    pen.text(text, box[0], box[1] + LABEL_HEIGHT / 2, { halo: true });
  }
}
