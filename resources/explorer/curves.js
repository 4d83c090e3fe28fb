// @ts-check
// The loadings of spectra: a curve for each component on show, broken where the spectrum is cut.

const CURVE_COLOURS = ["accent", "second"];

/** @param {Pen} pen @param {number} side @param {number[][]} places */
const paintCurve = (pen, side, places) => pen.line(CURVE_COLOURS[side], places, 1.5, side > 0);

/** @param {NonNullable<Data["spectrum"]>} spectrum @returns {Content} */
const curvesContent = ({ title, upTitle, descending, positions, stretches }) => ({
  direction: descending ? -1 : 1,
  places: () => [real(positions), loadingPlaces()[0]],
  shown: drawnVariables,
  bounds() {
    const [low, high] = rangeOf(Float64Array.of(0, ...loadingPlaces().flatMap(rangeOf)));
    // The top is kept free for the key.
    return [...rangeOf(real(positions)), low, high + 0.14 * (high - low)];
  },
  titles: () => [title, upTitle],
  key: () => [],
  describe: variableLines,
  paint(plot, pen) {
    const xs = real(positions).map((position) => plot.screenX(position)), found = foundVariables();
    for (const at of found.length <= MOST_NAMED ? found : []) pen.line("muted", [[xs[at], MARGIN.top], [xs[at], MARGIN.top + plot.height]]);
    loadingPlaces().forEach((ys, side) => {
      for (const [start, stop] of stretches) {
        paintCurve(pen, side, Array.from(xs.subarray(start, stop), (x, at) => [x, plot.screenY(ys[start + at])]));
      }
      const left = MARGIN.left + 8 + (side * plot.width) / 2, level = MARGIN.top + 14;
      paintCurve(pen, side, [[left, level], [left + 21, level]]);
      pen.text(fitted(planeTitles()[side], plot.width / 2 - 38), left + 26, level, { halo: true });
    });
  },
});
