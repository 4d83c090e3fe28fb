// @ts-check
// A plot that pans and zooms. In a plane one scale serves both axes, so their units cannot differ.

/**
 * @typedef {{title: string, ramp?: {ends: string[], colours: string[]}, entries: KeyEntry[]}} KeyRow A row of a saved figure's legend.
 * @typedef {{text: string, paint?: (pen: Pen, x: number, y: number) => void}} KeyEntry
 * @typedef {object} Content
 * @property {() => Float64Array[]} places The x and the y of each item.
 * @property {() => ArrayLike<number> & Iterable<number>} shown The items that can be pointed at.
 * @property {() => number[]} bounds Left, right, bottom and top.
 * @property {() => string[]} titles Of the two axes.
 * @property {(plot: Plot, pen: Pen) => void} paint
 * @property {() => KeyRow[]} key
 * @property {(item: number) => string[]} describe A heading, then lines.
 * @property {(item: number) => void} [pick] With -1 for a click on nothing.
 * @property {number} [direction] Only for curves, which zoom sideways alone: 1, or -1 where the axis descends.
 */

const MARGIN = { left: 58, right: 8, top: 6, bottom: 42 };
const MOST_ZOOM = 1e5;
const PAPER = { width: 680, height: 440, ratio: 3 };

const planeTitles = () => state.plane.map((axis) => data.axes[axis].title);

/** @param {Float64Array} values */
const rangeOf = (values) => [Math.min, Math.max].map((end) => values.reduce((a, b) => end(a, b), values[0] ?? 0));

/** @param {number} centre @param {number} pixels @param {number} scale */
function ticks(centre, pixels, scale) {
  const least = 48 / Math.abs(scale), power = 10 ** Math.floor(Math.log10(least)), half = pixels / 2 / Math.abs(scale);
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
  const first = Math.ceil((centre - half) / step);
  return Array.from({ length: Math.floor((centre + half) / step) - first + 1 }, (_, i) => (first + i) * step);
}

class Plot {
  /** @param {string} id @param {Content} content */
  constructor(id, content) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId(id));
    this.content = content;
    this.width = this.height = this.unitX = this.unitY = this.zoom = 1;
    this.centreX = this.centreY = this.frame = 0;
    /** The item that was last chosen, or -1. */
    this.current = -1;
    this.canvas.setAttribute("aria-label", words[id]);
    new ResizeObserver(() => this.repaint()).observe(this.canvas);
  }

  /** Pixels to a unit. */
  get scaleX() { return this.unitX * this.zoom; }
  get scaleY() { return this.content.direction ? this.unitY : this.scaleX; }
  /** @param {number} x */
  screenX(x) { return MARGIN.left + this.width / 2 + (x - this.centreX) * this.scaleX; }
  /** @param {number} y */
  screenY(y) { return MARGIN.top + this.height / 2 - (y - this.centreY) * this.scaleY; }
  /** @param {number} item */
  placeOf(item) {
    const [xs, ys] = this.content.places();
    return [this.screenX(xs[item]), this.screenY(ys[item])];
  }
  get box() { return [MARGIN.left, MARGIN.top, this.width, this.height]; }
  /** @param {number} x @param {number} y On the screen. */
  holds(x, y) { return x >= MARGIN.left && x <= MARGIN.left + this.width && y >= MARGIN.top && y <= MARGIN.top + this.height; }

  layOut(width = this.canvas.clientWidth, height = this.canvas.clientHeight) {
    const [left, right, bottom, top] = this.content.bounds(), direction = this.content.direction;
    this.width = Math.max(1, width - MARGIN.left - MARGIN.right);
    this.height = Math.max(1, height - MARGIN.top - MARGIN.bottom);
    const across = (right - left) / this.width, up = (top - bottom) / this.height;
    this.unitX = direction ? direction / (across || 1) : 0.9 / (Math.max(across, up) || 1);
    this.unitY = 0.9 / (up || 1);
  }

  /** The paper's shape is not the screen's, and must take all that the reader has zoomed in on. */
  layOutOnPaper() {
    const { width, height, unitX } = this;
    this.layOut(PAPER.width, PAPER.height);
    if (this.zoom > 1 && !this.content.direction) this.unitX = unitX * Math.min(this.width / width, this.height / height);
  }

  reset() {
    const [left, right, bottom, top] = this.content.bounds();
    [this.centreX, this.centreY, this.zoom] = [(left + right) / 2, (bottom + top) / 2, 1];
    this.layOut();
    this.redraw();
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    this.centreX -= right / this.scaleX;
    if (!this.content.direction) this.centreY += down / this.scaleY;
    hideTip();
    this.redraw();
  }

  /**
   * What lies at this place on the screen stays there.
   * @param {number} factor
   */
  zoomBy(factor, x = this.screenX(this.centreX), y = this.screenY(this.centreY)) {
    const before = this.zoom;
    this.zoom = Math.min(Math.max(before * factor, this.content.direction ? 1 : 0.25), MOST_ZOOM);
    const growth = this.zoom / before - 1;
    this.pan((this.screenX(this.centreX) - x) * growth, (this.screenY(this.centreY) - y) * growth);
  }

  /** @param {number} item */
  bringIntoView(item) {
    const [x, y] = this.placeOf(item);
    if (!this.holds(x, y)) this.pan(this.screenX(this.centreX) - x, this.screenY(this.centreY) - y);
  }

  /** @param {number} x @param {number} y @param {number} reach @returns {number} An item, or -1. */
  nearest(x, y, reach) {
    if (!this.holds(x, y)) return -1;
    const [xs, ys] = this.content.places(), heightCounts = Number(!this.content.direction);
    let best = -1, least = reach ** 2;
    for (const item of this.content.shown()) {
      const distance = (this.screenX(xs[item]) - x) ** 2 + heightCounts * (this.screenY(ys[item]) - y) ** 2;
      if (distance <= least) [best, least] = [item, distance];
    }
    return best;
  }

  /** However many events come, it paints once a frame. */
  redraw() {
    if (!this.frame) this.frame = requestAnimationFrame(() => this.repaint());
  }

  repaint() {
    const { clientWidth, clientHeight } = this.canvas;
    const { width, height, ratio } = state.onPaper ? PAPER : { width: clientWidth, height: clientHeight, ratio: devicePixelRatio };
    this.frame = 0;
    if (!clientWidth) return;
    if (state.onPaper) this.layOutOnPaper();
    else this.layOut();
    this.paint(new CanvasPen(this.canvas, width, height, ratio));
  }

  /** @param {Pen} pen */
  paint(pen) {
    const { width, height } = this, { left, top } = MARGIN, right = left + width, bottom = top + height;
    pen.block("paper", [0, 0, right + MARGIN.right, bottom + MARGIN.bottom]);
    for (const tick of ticks(this.centreX, width, this.scaleX)) {
      const x = Math.round(this.screenX(tick)) + 0.5, text = numberText(tick, 10);
      pen.line(tick ? "grid" : "faint", [[x, top], [x, bottom]]);
      if (x + widthOf(text) / 2 > right + MARGIN.right) continue;
      pen.text(text, x, bottom + 12, { colour: "muted", anchor: "middle", size: Math.min(12, (12 * 46) / widthOf(text)) });
    }
    for (const tick of ticks(this.centreY, height, this.scaleY)) {
      const y = Math.round(this.screenY(tick)) + 0.5, text = numberText(tick, 10);
      pen.line(tick ? "grid" : "faint", [[left, y], [right, y]]);
      pen.text(text, left - 5, y, { colour: "muted", anchor: "end", size: Math.min(12, (12 * (left - 21)) / widthOf(text)) });
    }
    pen.line("faint", [[left, top], [right, top], [right, bottom], [left, bottom], [left, top]].map(([x, y]) => [x + 0.5, y + 0.5]));
    const [across, up] = this.content.titles();
    pen.text(fitted(across, width, 13), left + width / 2, bottom + 31, { anchor: "middle", size: 13 });
    pen.text(fitted(up, height, 13), 9, top + height / 2, { anchor: "middle", size: 13, upright: true });
    pen.within(this.box, () => this.content.paint(this, pen));
  }
}
