// @ts-check
// The scores: which points are on show, and painting them.

const MOST_OUTLINED = 2500, MOST_NAMED = 30;

/** @param {number} tips @param {number} radius @param {number} turn */
const polygon = (tips, radius, turn) => Array.from({ length: tips }, (_, i) => turn + (i * 2 * Math.PI) / tips)
  .map((angle) => [radius * Math.sin(angle), -radius * Math.cos(angle)]);

/** @param {number} turn */
const cross = (turn) => [0, 1, 2, 3].map((side) => turn + (side * Math.PI) / 2).flatMap((angle) =>
  [[-0.2, -0.6], [0.2, -0.6], [0.2, -0.2]].map(([x, y]) =>
    [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)]));

// The program's own markers. The first is the circle.
const CORNERS = [[], polygon(3, 0.68, 0), polygon(4, 0.61, Math.PI / 4), polygon(4, 0.64, 0),
  polygon(3, 0.68, Math.PI), cross(0), cross(Math.PI / 4)];

/** @param {CanvasRenderingContext2D} pen @param {number} shape @param {number} size @param {number} x @param {number} y */
function trace(pen, shape, size, x, y) {
  pen.beginPath();
  if (!shape) pen.arc(x, y, size / 2, 0, 2 * Math.PI);
  for (const [right, down] of CORNERS[shape]) pen.lineTo(x + right * size, y + down * size);
}

/** @param {HTMLCanvasElement} canvas */
const penOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

const points = {
  /** Those that the legend has not hidden, and those of them that the search found. */
  shown: new Uint32Array(0),
  found: new Uint32Array(0),
  layer: new ImageData(1, 1),
  layerCanvas: element("canvas"),
};

const scorePlaces = () => state.plane.map((axis) => real(data.axes[axis].scores));

function filterPoints() {
  const rows = whole(data.rows), colours = whole(state.colouring.codes), query = state.query;
  const shapes = state.shaping && whole(state.shaping.codes);
  points.shown = new Uint32Array(rows.length).map((_, point) => point).filter((point) =>
    !state.hiddenColours.has(colours[point]) && !(shapes && state.hiddenShapes.has(shapes[point])));
  const searched = (query ? data.columns : []).map(({ levels, codes }) =>
    ({ holds: levels.map((level) => folded(level).includes(query)), codes: whole(codes) }));
  const row = Number(query.replace(folded(filled(words.row, { row: "" })).trim(), ""));
  points.found = query
    ? points.shown.filter((point) => rows[point] === row || searched.some(({ holds, codes }) => holds[codes[point]]))
    : new Uint32Array(0);
}

/**
 * The steps through a picture's pixels that a marker covers.
 * @param {number} shape @param {number} size @param {number} stride
 */
function stampOf(shape, size, stride) {
  const pen = penOf(points.layerCanvas), reach = Math.ceil(size), steps = [];
  trace(pen, shape, size, 0, 0);
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) if (pen.isPointInPath(x, y)) steps.push(y * stride + x);
  }
  return Int32Array.from(steps);
}

/** @param {Plot} plot @param {Uint32Array} some @param {number} opacity */
function paintPoints(plot, some, opacity) {
  const [xs, ys] = scorePlaces(), { pen, scale, centreX, centreY } = plot;
  const halfWidth = (plot.width / 2 + 4) / scale, halfHeight = (plot.height / 2 + 4) / scale;
  const inView = new Uint32Array(some.length);
  let count = 0;
  for (let i = 0; i < some.length; i++) {
    const point = some[i];
    if (Math.abs(xs[point] - centreX) < halfWidth && Math.abs(ys[point] - centreY) < halfHeight) inView[count++] = point;
  }
  const size = Math.max(2.4, Math.min(plot.width < 400 ? 7 : 8.5, 32 / count ** 0.25));
  pen.globalAlpha = opacity;
  if (count > MOST_OUTLINED) stampPoints(plot, inView.subarray(0, count), size);
  else {
    const colours = state.colouring.colours.map(colourOf), colourCodes = whole(state.colouring.codes);
    const { shapes, codes } = state.shaping ?? state.colouring, shapeCodes = whole(codes);
    for (const point of inView.subarray(0, count)) {
      pen.fillStyle = colours[colourCodes[point]];
      trace(pen, shapes[shapeCodes[point]] ?? 0, size, plot.screenX(xs[point]), plot.screenY(ys[point]));
      pen.fill();
    }
  }
  pen.globalAlpha = 1;
}

/**
 * Setting pixels is many times faster than filling outlines.
 * @param {Plot} plot @param {Uint32Array} some @param {number} size
 */
function stampPoints(plot, some, size) {
  // The border takes the markers at the edge, so that no pixel needs a check.
  const border = 12, ratio = Math.min(devicePixelRatio, 2), [xs, ys] = scorePlaces();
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
  const colourCodes = whole(state.colouring.codes), scale = plot.scale * ratio, { centreX, centreY } = plot;
  for (let i = 0; i < some.length; i++) {
    const point = some[i], ink = inks[colourCodes[point]], stamp = stamps[shapes.length && shapes[shapeCodes[point]]];
    const at = ((height / 2 - (ys[point] - centreY) * scale) | 0) * width + ((width / 2 + (xs[point] - centreX) * scale) | 0);
    for (let k = 0; k < stamp.length; k++) {
      // Each marker closes part of what is still clear, so that density shows.
      const cover = pixels[at + stamp[k]] >>> 24;
      pixels[at + stamp[k]] = ink | ((cover + (((255 - cover) * 7) >> 4)) << 24);
    }
  }
  penOf(points.layerCanvas).putImageData(points.layer, 0, 0);
  plot.pen.drawImage(points.layerCanvas, MARGIN.left - border, MARGIN.top - border, width / ratio, height / ratio);
}

/** @param {number} point */
const pointLines = (point) => [
  ...data.columns.filter((_, at) => at !== data.label)
    .map((column) => `${column.title}: ${cellOf(column, point) || words.empty}`),
  ...state.plane.map((axis) => `${data.axes[axis].name}: ${numberText(real(data.axes[axis].scores)[point])}`),
];

const foundFeatures = () => data.featurePoints.filter(({ text }) => state.query && folded(text).includes(state.query));

/** Gives their labels. @param {Plot} plot */
function paintFeatures(plot) {
  const [across, up] = state.plane;
  const found = foundFeatures();
  return data.featurePoints.map((feature) => {
    const { text, colour, place } = feature;
    const x = plot.screenX(place[across]), y = plot.screenY(place[up]);
    plot.pen.fillStyle = colourOf(colour);
    trace(plot.pen, 1, found.includes(feature) ? 20 : 12, x, y);
    plot.pen.fill();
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
  describe: (point) => [nameOf(point), ...pointLines(point)],
  paint(plot) {
    const dimmed = points.found.length > 0, [xs, ys] = scorePlaces();
    paintPoints(plot, points.shown, dimmed ? 0.18 : data.featurePoints.length && drawnVariables().length ? 0.35 : 0.88);
    const features = paintFeatures(plot);
    if (dimmed) paintPoints(plot, points.found, 1);
    const marked = new Set([state.picked, ...(points.found.length <= MOST_NAMED ? points.found : [])]);
    const labels = [...marked].filter((point) => point >= 0)
      .map((point) => ({ text: nameOf(point), x: plot.screenX(xs[point]), y: plot.screenY(ys[point]) }));
    Object.assign(plot.pen, { strokeStyle: colourOf("ink"), lineWidth: 1.5 });
    for (const { x, y } of labels) {
      trace(plot.pen, 0, 14, x, y);
      plot.pen.stroke();
    }
    plot.paintLabels([...labels, ...features].map((label) => ({ ...label, x: label.x + (label.x < plot.screenX(0) ? -4 : 4) })));
  },
};
