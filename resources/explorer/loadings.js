// @ts-check
// The loadings: arrows for the strongest variables in view, or for those that were searched for, and dots for the rest.

const MOST_ARROWS = 20;

const loadingPlaces = () => state.plane.map((axis) => real(data.loadings[axis]));
const drawnVariables = () => [...loadingPlaces()[0].keys()];
const foundVariables = () =>
  state.query ? drawnVariables().filter((variable) => folded(data.variables[variable]).includes(state.query)) : [];

/** @param {Plot} plot @param {string} colour @param {number} x @param {number} y Its tip, on the screen. */
function paintArrow(plot, colour, x, y) {
  const fromX = plot.screenX(0), fromY = plot.screenY(0), angle = Math.atan2(y - fromY, x - fromX);
  plot.line(colour, fromX, fromY, x, y);
  for (const side of [-0.4, 0.4]) plot.line(colour, x, y, x - 7 * Math.cos(angle + side), y - 7 * Math.sin(angle + side));
}

/** @type {Content} */
const loadingsContent = {
  places: loadingPlaces,
  shown: drawnVariables,
  bounds() {
    const [xs, ys] = loadingPlaces(), reach = data.circle ? 1 : 1.1 * Math.max(...xs.map(Math.abs), ...ys.map(Math.abs));
    return [-reach, reach, -reach, reach];
  },
  describe: (variable) => [
    data.variables[variable],
    ...state.plane.map((axis) => `${data.axes[axis].name}: ${numberText(real(data.loadings[axis])[variable])}`),
  ],
  paint(plot) {
    const [xs, ys] = loadingPlaces(), pen = plot.pen, found = new Set(foundVariables());
    pen.strokeStyle = pen.fillStyle = colourOf("faint");
    if (data.circle) {
      trace(pen, 0, 2 * plot.scale, plot.screenX(0), plot.screenY(0));
      pen.stroke();
    }
    const tips = drawnVariables()
      .map((at) => ({
        text: data.variables[at], x: plot.screenX(xs[at]), y: plot.screenY(ys[at]),
        length: Math.hypot(xs[at], ys[at]), found: Number(found.has(at)),
      }))
      .filter(({ x, y }) => plot.holds(x, y))
      .sort((a, b) => b.found - a.found || b.length - a.length);
    for (const tip of tips.slice(MOST_ARROWS).reverse()) {
      pen.fillStyle = colourOf(tip.found ? "second" : "faint");
      trace(pen, 0, 4, tip.x, tip.y);
      pen.fill();
    }
    const arrows = tips.slice(0, MOST_ARROWS);
    pen.lineWidth = 1.2;
    for (const tip of [...arrows].reverse()) paintArrow(plot, tip.found ? "second" : found.size ? "faint" : "arrow", tip.x, tip.y);
    plot.paintLabels(arrows);
  },
};
