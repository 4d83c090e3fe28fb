// @ts-check
// A plane that pans and zooms. One scale serves both axes, so their units cannot differ.

/**
 * @typedef {object} Content
 * @property {() => Float64Array[]} places The x and the y of each item.
 * @property {() => ArrayLike<number> & Iterable<number>} shown The items that can be pointed at.
 * @property {() => number[]} bounds Left, right, bottom and top.
 * @property {(plot: Plot) => void} paint
 * @property {(item: number) => string[]} describe A heading, then lines.
 * @property {(item: number) => void} [pick] With -1 for a click on nothing.
 */

const MARGIN = { left: 54, right: 6, top: 6, bottom: 42 };
const CLICK_SLACK = 5, MOUSE_REACH = 12, FINGER_REACH = 24, ZOOM_STEP = 1.5, MOST_ZOOM = 1e5;

class Plot {
  /** @param {string} id @param {Content} content */
  constructor(id, content) {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId(id));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.content = content;
    this.width = this.height = this.unitScale = this.zoom = 1;
    this.centreX = this.centreY = this.frame = 0;
    this.canvas.setAttribute("aria-label", words[id]);
    this.addButtons();
    this.followPointers();
    this.followKeys();
    new ResizeObserver(() => this.measure()).observe(this.canvas);
  }

  /** Pixels to a unit. */
  get scale() { return this.unitScale * this.zoom; }
  /** @param {number} x */
  screenX(x) { return MARGIN.left + this.width / 2 + (x - this.centreX) * this.scale; }
  /** @param {number} y */
  screenY(y) { return MARGIN.top + this.height / 2 - (y - this.centreY) * this.scale; }
  /** @param {number} x @param {number} y On the screen. */
  holds(x, y) { return x >= MARGIN.left && x <= MARGIN.left + this.width && y >= MARGIN.top && y <= MARGIN.top + this.height; }

  measure() {
    const [left, right, bottom, top] = this.content.bounds();
    this.width = Math.max(1, this.canvas.clientWidth - MARGIN.left - MARGIN.right);
    this.height = Math.max(1, this.canvas.clientHeight - MARGIN.top - MARGIN.bottom);
    this.unitScale = 0.9 / (Math.max((right - left) / this.width, (top - bottom) / this.height) || 1);
    this.redraw();
  }

  reset() {
    const [left, right, bottom, top] = this.content.bounds();
    [this.centreX, this.centreY, this.zoom] = [(left + right) / 2, (bottom + top) / 2, 1];
    this.measure();
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    this.centreX -= right / this.scale;
    this.centreY += down / this.scale;
    byId("tip").hidden = true;
    this.redraw();
  }

  /**
   * What lies at this place on the screen stays there.
   * @param {number} factor
   */
  zoomBy(factor, x = this.screenX(this.centreX), y = this.screenY(this.centreY)) {
    const before = this.zoom;
    this.zoom = Math.min(Math.max(before * factor, 0.25), MOST_ZOOM);
    const growth = this.zoom / before - 1;
    this.pan((this.screenX(this.centreX) - x) * growth, (this.screenY(this.centreY) - y) * growth);
  }

  /** @param {number} x @param {number} y @param {number} reach @returns {number} An item, or -1. */
  nearest(x, y, reach) {
    if (!this.holds(x, y)) return -1;
    const [xs, ys] = this.content.places();
    let best = -1, least = reach ** 2;
    for (const item of this.content.shown()) {
      const distance = (this.screenX(xs[item]) - x) ** 2 + (this.screenY(ys[item]) - y) ** 2;
      if (distance <= least) [best, least] = [item, distance];
    }
    return best;
  }

  /** @param {number} item @param {MouseEvent} event */
  showTip(item, event) {
    const tip = byId("tip");
    tip.hidden = item < 0;
    if (item < 0) return;
    const [heading, ...lines] = this.content.describe(item);
    tip.replaceChildren(element("b", "", heading), ...lines.map((line) => element("div", "", line)));
    const beside = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ room) =>
      `${Math.max(0, at + 14 + size < room ? at + 14 : at - 14 - size)}px`;
    tip.style.left = beside(event.clientX, tip.offsetWidth, document.documentElement.clientWidth);
    tip.style.top = beside(event.clientY, tip.offsetHeight, innerHeight);
  }

  addButtons() {
    const closer = button(() => this.zoomBy(ZOOM_STEP), "+"), further = button(() => this.zoomBy(1 / ZOOM_STEP), "−");
    closer.setAttribute("aria-label", (closer.title = words.zoomIn));
    further.setAttribute("aria-label", (further.title = words.zoomOut));
    this.canvas.previousElementSibling?.append(closer, further, button(() => this.reset(), words.reset));
  }

  followPointers() {
    /** @type {Map<number, number[]>} */
    const pressed = new Map(), canvas = this.canvas;
    let travelled = 0;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      canvas.setPointerCapture(event.pointerId);
      travelled = pressed.size ? Infinity : 0;
      pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
    });
    canvas.addEventListener("pointermove", (event) => {
      const x = event.offsetX, y = event.offsetY, last = pressed.get(event.pointerId);
      if (!last) return this.showTip(this.nearest(x, y, MOUSE_REACH), event);
      const other = [...pressed.values()].find((place) => place !== last);
      pressed.set(event.pointerId, [x, y]);
      travelled += Math.hypot(x - last[0], y - last[1]);
      if (!other) return this.pan(x - last[0], y - last[1]);
      // A pinch: the other finger holds its place in the data.
      const before = Math.hypot(last[0] - other[0], last[1] - other[1]);
      if (before) this.zoomBy(Math.hypot(x - other[0], y - other[1]) / before, other[0], other[1]);
    });
    canvas.addEventListener("pointerup", (event) => {
      const finger = event.pointerType === "touch";
      if (!pressed.delete(event.pointerId) || travelled > CLICK_SLACK * (finger ? 2 : 1)) return;
      const item = this.nearest(event.offsetX, event.offsetY, finger ? FINGER_REACH : MOUSE_REACH);
      this.showTip(item, event);
      this.content.pick?.(item);
    });
    canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.showTip(-1, event));
    canvas.addEventListener("dblclick", () => this.reset());
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      // Some browsers count lines, and a pinch on a touchpad comes as small steps with the control key.
      const rate = event.deltaMode ? 0.06 : event.ctrlKey ? 0.01 : 0.002;
      this.zoomBy(Math.exp(-event.deltaY * rate), event.offsetX, event.offsetY);
    }, { passive: false });
  }

  followKeys() {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => this.pan(40, 0), ArrowRight: () => this.pan(-40, 0),
      ArrowUp: () => this.pan(0, 40), ArrowDown: () => this.pan(0, -40),
      "+": () => this.zoomBy(ZOOM_STEP), "-": () => this.zoomBy(1 / ZOOM_STEP), 0: () => this.reset(),
    };
    this.canvas.addEventListener("keydown", (event) => {
      const act = actions[event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      act();
    });
  }

  /** However many events come, it paints once a frame. */
  redraw() {
    if (!this.frame) this.frame = requestAnimationFrame(() => this.paint());
  }

  paint() {
    const { canvas, pen } = this;
    this.frame = 0;
    if (!canvas.clientWidth) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, canvas.clientWidth + 1, canvas.clientHeight + 1);
    pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    this.paintAxes();
    pen.save();
    pen.beginPath();
    pen.rect(MARGIN.left, MARGIN.top, this.width, this.height);
    pen.clip();
    this.content.paint(this);
    pen.restore();
  }

  /** @param {string} colour @param {...number} ends From x and y, to x and y. */
  line(colour, ...ends) {
    this.pen.strokeStyle = colourOf(colour);
    this.pen.beginPath();
    this.pen.moveTo(ends[0], ends[1]);
    this.pen.lineTo(ends[2], ends[3]);
    this.pen.stroke();
  }

  /**
   * Both axes have the same step, so the grid is square.
   * @param {number} centre @param {number} pixels
   */
  ticks(centre, pixels) {
    const least = 48 / this.scale, power = 10 ** Math.floor(Math.log10(least)), half = pixels / 2 / this.scale;
    const step = power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
    const first = Math.ceil((centre - half) / step);
    return Array.from({ length: Math.floor((centre + half) / step) - first + 1 }, (_, i) => (first + i) * step);
  }

  paintAxes() {
    const { pen, width, height } = this, { left, top } = MARGIN, bottom = top + height;
    Object.assign(pen, { fillStyle: colourOf("muted"), textAlign: "center", textBaseline: "middle" });
    for (const tick of this.ticks(this.centreX, width)) {
      const x = Math.round(this.screenX(tick)) + 0.5;
      this.line(tick ? "grid" : "faint", x, top, x, bottom);
      pen.fillText(numberText(tick, 10), x, bottom + 12, 46);
    }
    pen.textAlign = "right";
    for (const tick of this.ticks(this.centreY, height)) {
      const y = Math.round(this.screenY(tick)) + 0.5;
      this.line(tick ? "grid" : "faint", left, y, left + width, y);
      pen.fillText(numberText(tick, 10), left - 5, y, left - 21);
    }
    pen.strokeStyle = colourOf("faint");
    pen.strokeRect(left + 0.5, top + 0.5, width, height);
    const [across, up] = state.plane.map((axis) => data.axes[axis].title);
    pen.save();
    Object.assign(pen, { fillStyle: colourOf("ink"), textAlign: "center", font: pen.font.replace("12px", "13px") });
    pen.fillText(across, left + width / 2, bottom + 31, width);
    pen.rotate(-Math.PI / 2);
    pen.fillText(up, -top - height / 2, 9, height);
    pen.restore();
  }

  /**
   * Names places on the screen, the first ones first. A name for which there is no room is left to the tooltip.
   * @param {{text: string, x: number, y: number}[]} labels
   */
  paintLabels(labels) {
    /** @type {number[][]} */
    const taken = [], pen = this.pen;
    Object.assign(pen, { textAlign: "left", lineJoin: "round", lineWidth: 3 });
    Object.assign(pen, { fillStyle: colourOf("ink"), strokeStyle: colourOf("paper") });
    for (const { text, x, y } of labels.filter((label) => this.holds(label.x, label.y))) {
      const letters = [...text], short = letters.length > 24 ? `${letters.slice(0, 23).join("")}…` : text;
      const width = pen.measureText(short).width, outward = x < this.screenX(0) ? x - 7 - width : x + 7;
      const left = Math.max(MARGIN.left + 3, Math.min(outward, MARGIN.left + this.width - width - 3));
      const away = y < this.screenY(0) ? -1 : 1;
      const middle = (left === outward ? [0, 7, -7, 13, -13] : [10, -10, 16]).map((shift) => y + away * shift).find((at) =>
        this.holds(left, at - 6) && this.holds(left, at + 6) &&
        taken.every(([from, to, level]) => left > to + 3 || left + width < from - 3 || Math.abs(at - level) >= 13));
      if (middle === undefined) continue;
      taken.push([left, left + width, middle]);
      pen.strokeText(short, left, middle);
      pen.fillText(short, left, middle);
    }
  }
}
