// @ts-check
// The loadings: arrows for the strongest variables in view, or for those that were searched for, and dots for the rest.

const MOST_ARROWS = 20;

const loadingPlaces = () => state.plane.map((axis) => real(data.loadings[axis]));
const drawnVariables = () => [...loadingPlaces()[0].keys()];
const foundVariables = () =>
  state.query ? drawnVariables().filter((variable) => folded(data.variables[variable]).includes(state.query)) : [];

/** @param {number} variable */
const variableLines = (variable) => [
  data.variables[variable],
  ...state.plane.map((axis) => `${data.axes[axis].name}: ${numberText(real(data.loadings[axis])[variable])}`),
];

/** @param {Pen} pen @param {string} colour @param {number[][]} ends On the screen. */
function paintArrow(pen, colour, ends) {
  const [[fromX, fromY], [x, y]] = ends, angle = Math.atan2(y - fromY, x - fromX);
  const [left, right] = [-0.4, 0.4].map((side) => [x - 7 * Math.cos(angle + side), y - 7 * Math.sin(angle + side)]);
  pen.line(colour, ends, 1.2);
  pen.line(colour, [left, [x, y], right], 1.2);
}

/** @type {Content} */
const arrowsContent = {
  places: loadingPlaces,
  shown: drawnVariables,
  bounds() {
    const reach = data.circle ? 1 : 1.1 * Math.max(...loadingPlaces().flatMap(rangeOf).map(Math.abs));
    return [-reach, reach, -reach, reach];
  },
  titles: planeTitles,
  key: () => data.loadingNotes.map((title) => ({ title, entries: [] })),
  describe: variableLines,
  paint(plot, pen) {
    const [xs, ys] = loadingPlaces(), found = new Set(foundVariables()), origin = [plot.screenX(0), plot.screenY(0)];
    if (data.circle) pen.ring("faint", 2 * plot.scaleX, origin[0], origin[1]);
    const tips = drawnVariables()
      .map((at) => ({
        text: data.variables[at], x: plot.screenX(xs[at]), y: plot.screenY(ys[at]),
        length: Math.hypot(xs[at], ys[at]), found: Number(found.has(at)),
      }))
      .sort((a, b) => b.found - a.found || b.length - a.length);
    const inView = tips.filter(({ x, y }) => plot.holds(x, y));
    for (const tip of inView.slice(MOST_ARROWS).reverse()) pen.marker(tip.found ? "second" : "faint", 0, 4, tip.x, tip.y);
    const arrows = [...new Set([...inView.slice(0, MOST_ARROWS), ...tips.slice(0, MOST_ARROWS)])];
    const shafts = arrows.map(({ x, y }) => [origin, [x, y]]);
    arrows.forEach((tip, at) => paintArrow(pen, tip.found ? "second" : found.size ? "faint" : "arrow", shafts[at]));
    // An arrow that leaves the frame is named just before it does.
    const labels = arrows.flatMap((tip, at) => plot.holds(tip.x, tip.y) ? [tip]
      : partWithin(shafts[at], grown(plot.box, -24)).slice(1).map(([x, y]) => ({ text: tip.text, x, y })));
    paintLabels(plot, pen, labels, 4, shafts);
  },
};
