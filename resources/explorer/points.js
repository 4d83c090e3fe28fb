// @ts-check
// The scores: which points are on show, and painting them.

const MOST_OUTLINED = 2500, MOST_NAMED = 30;

const points = {
  /** Those that the legend has not hidden, and those that the search found, hidden or not. */
  shown: new Uint32Array(0),
  found: new Uint32Array(0),
  layer: new ImageData(1, 1),
  layerCanvas: element("canvas"),
};

const scorePlaces = () => state.plane.map((axis) => real(data.axes[axis].scores));

/**
 * The steps through a picture's pixels that a marker covers.
 * @param {number} shape @param {number} size @param {number} stride
 */
function stampOf(shape, size, stride) {
  const context = contextOf(points.layerCanvas), reach = Math.ceil(size), steps = [];
  trace(context, shape, size, 0, 0);
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) if (context.isPointInPath(x, y)) steps.push(y * stride + x);
  }
  return Int32Array.from(steps);
}

/** @param {Plot} plot @param {Pen} pen @param {Uint32Array} some @param {number} opacity */
function paintPoints(plot, pen, some, opacity) {
  const [xs, ys] = scorePlaces(), { scaleX, centreX, centreY } = plot;
  const halfWidth = (plot.width / 2 + 4) / scaleX, halfHeight = (plot.height / 2 + 4) / scaleX;
  const inView = new Uint32Array(some.length);
  let count = 0;
  for (let i = 0; i < some.length; i++) {
    const point = some[i];
    if (Math.abs(xs[point] - centreX) < halfWidth && Math.abs(ys[point] - centreY) < halfHeight) inView[count++] = point;
  }
  const size = Math.max(2.4, Math.min(plot.width < 400 ? 7 : 8.5, 32 / count ** 0.25));
  if (count > MOST_OUTLINED && pen instanceof CanvasPen) return stampPoints(plot, pen, inView.subarray(0, count), size, opacity);
  const colours = state.colouring.colours, colourCodes = whole(state.colouring.codes);
  const { shapes, codes } = state.shaping ?? state.colouring, shapeCodes = whole(codes);
  for (const point of inView.subarray(0, count)) {
    pen.marker(colours[colourCodes[point]], shapes[shapeCodes[point]] ?? 0, size, plot.screenX(xs[point]), plot.screenY(ys[point]), opacity);
  }
}

/**
 * Setting pixels is many times faster than filling outlines.
 * @param {Plot} plot @param {CanvasPen} pen @param {Uint32Array} some @param {number} size @param {number} opacity
 */
function stampPoints(plot, pen, some, size, opacity) {
  // The border takes the markers at the edge, so that no pixel needs a check.
  const border = 12, ratio = Math.min(pen.ratio, state.onPaper ? PAPER.ratio : 2), [xs, ys] = scorePlaces();
  const [width, height] = [plot.width, plot.height].map((length) => Math.ceil((length + 2 * border) * ratio));
  if (points.layer.width !== width || points.layer.height !== height) {
    points.layer = new ImageData(width, height);
    Object.assign(points.layerCanvas, { width, height });
  }
  const pixels = new Int32Array(points.layer.data.buffer).fill(0);
  const inks = Int32Array.from(state.colouring.colours, (name) => {
    const rgb = parseInt(colourOf(name).slice(1), 16);
    return ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
  });
  const { shapes, codes } = state.shaping ?? state.colouring, shapeCodes = whole(codes);
  const stamps = CORNERS.map((_, shape) => stampOf(shape, size * ratio, width));
  const colourCodes = whole(state.colouring.codes), scale = plot.scaleX * ratio, { centreX, centreY } = plot;
  for (let i = 0; i < some.length; i++) {
    const point = some[i], ink = inks[colourCodes[point]], stamp = stamps[shapes.length && shapes[shapeCodes[point]]];
    const at = ((height / 2 - (ys[point] - centreY) * scale) | 0) * width + ((width / 2 + (xs[point] - centreX) * scale) | 0);
    for (let k = 0; k < stamp.length; k++) {
      // Each marker closes part of what is still clear, so that density shows.
      const cover = pixels[at + stamp[k]] >>> 24;
      pixels[at + stamp[k]] = ink | ((cover + (((255 - cover) * 7) >> 4)) << 24);
    }
  }
  contextOf(points.layerCanvas).putImageData(points.layer, 0, 0);
  pen.context.globalAlpha = opacity;
  pen.context.drawImage(points.layerCanvas, MARGIN.left - border, MARGIN.top - border, width / ratio, height / ratio);
  pen.context.globalAlpha = 1;
}

/** @param {number} point */
const pointLines = (point) => [
  ...data.columns.filter((_, at) => at !== data.label)
    .map((column) => `${column.title}: ${cellOf(column, point) || words.empty}`),
  ...state.plane.map((axis) => `${data.axes[axis].name}: ${numberText(real(data.axes[axis].scores)[point])}`),
];

const foundFeatures = () => data.featurePoints.filter(({ text }) => state.query && folded(text).includes(state.query));

/** @param {Plot} plot @param {Pen} pen */
function paintFeatures(plot, pen) {
  const [across, up] = state.plane;
  const found = foundFeatures();
  return data.featurePoints.map((feature) => {
    const { text, colour, place } = feature;
    const x = plot.screenX(place[across]), y = plot.screenY(place[up]);
    pen.marker(colour, 1, found.includes(feature) ? 20 : 12, x, y);
    return { text, x, y };
  });
}

/** @type {Content} */
const scoresContent = {
  places: scorePlaces,
  shown: () => points.shown,
  bounds: () => scorePlaces().flatMap((values, side) => {
    const features = data.featurePoints.map(({ place }) => place[state.plane[side]]);
    return [Math.min, Math.max].map((end) => end(values.reduce((a, b) => end(a, b), values[0] ?? 0), ...features));
  }),
  titles: planeTitles,
  key: () => legendKey(),
  describe: (point) => [nameOf(point), ...pointLines(point)],
  paint(plot, pen) {
    const dimmed = points.found.length > 0, [xs, ys] = scorePlaces();
    paintPoints(plot, pen, points.shown, dimmed ? 0.18 : data.featurePoints.length && drawnVariables().length ? 0.35 : 0.88);
    const features = paintFeatures(plot, pen);
    if (dimmed) paintPoints(plot, pen, points.found, 1);
    const marked = new Set([state.picked, ...(points.found.length <= MOST_NAMED ? points.found : [])]);
    const labels = [...marked].filter((point) => point >= 0)
      .map((point) => ({ text: nameOf(point), x: plot.screenX(xs[point]), y: plot.screenY(ys[point]) }));
    for (const { x, y } of labels) pen.ring("ink", 14, x, y, 1.5);
    paintLabels(plot, pen, [...labels, ...features], 9);
  },
};
