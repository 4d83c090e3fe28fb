// @ts-check
// Working a plot by mouse, finger, keyboard and buttons.

const CLICK_SLACK = 5, MOUSE_REACH = 12, FINGER_REACH = 24, ZOOM_STEP = 1.5, PAN_STEP = 40;

const hideTip = () => void (byId("tip").hidden = true);

/** @param {Plot} plot @param {number} item Or -1 for none. @param {number} x @param {number} y In the window. */
function showTip(plot, item, x, y) {
  const tip = byId("tip");
  tip.hidden = item < 0;
  if (item < 0) return;
  const [heading, ...lines] = plot.content.describe(item);
  tip.replaceChildren(element("b", "", heading), ...lines.map((line) => element("div", "", line)));
  const beside = (/** @type {number} */ at, /** @type {number} */ size, /** @type {number} */ room) =>
    `${Math.max(0, at + 14 + size < room ? at + 14 : Math.min(at - 14, room) - size)}px`;
  tip.style.left = beside(x, tip.offsetWidth, document.documentElement.clientWidth);
  tip.style.top = beside(y, tip.offsetHeight, innerHeight);
}

/**
 * Opens an item's details or, where it has none, its tooltip.
 * @param {Plot} plot @param {number} item Or -1 for none.
 */
function choose(plot, item) {
  plot.current = item;
  if (item >= 0) plot.bringIntoView(item);
  plot.content.pick?.(item);
  const corner = plot.canvas.getBoundingClientRect(), [x, y] = plot.placeOf(item);
  showTip(plot, plot.content.pick && data.traits ? -1 : item, corner.x + x, corner.y + y);
}

/** @param {Plot} plot */
function addZoomButtons(plot) {
  const closer = button(() => plot.zoomBy(ZOOM_STEP), "+"), further = button(() => plot.zoomBy(1 / ZOOM_STEP), "−");
  closer.setAttribute("aria-label", (closer.title = words.zoomIn));
  further.setAttribute("aria-label", (further.title = words.zoomOut));
  plot.canvas.parentElement?.querySelector("header")?.append(closer, further, button(() => plot.reset(), words.reset));
}

/** @param {Plot} plot */
function followPointers(plot) {
  /** @type {Map<number, number[]>} */
  const pressed = new Map(), canvas = plot.canvas;
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    travelled = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, [event.offsetX, event.offsetY]);
  });
  canvas.addEventListener("pointermove", (event) => {
    const x = event.offsetX, y = event.offsetY, last = pressed.get(event.pointerId);
    if (!last) return showTip(plot, plot.nearest(x, y, MOUSE_REACH), event.clientX, event.clientY);
    const other = [...pressed.values()].find((place) => place !== last);
    pressed.set(event.pointerId, [x, y]);
    travelled += Math.hypot(x - last[0], y - last[1]);
    if (!other) return plot.pan(x - last[0], y - last[1]);
    // A pinch: the other finger holds its place in the data.
    const before = Math.hypot(last[0] - other[0], last[1] - other[1]);
    if (before) plot.zoomBy(Math.hypot(x - other[0], y - other[1]) / before, other[0], other[1]);
  });
  canvas.addEventListener("pointerup", (event) => {
    const finger = event.pointerType === "touch";
    if (!pressed.delete(event.pointerId) || travelled > CLICK_SLACK * (finger ? 2 : 1)) return;
    choose(plot, plot.nearest(event.offsetX, event.offsetY, finger ? FINGER_REACH : MOUSE_REACH));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || hideTip());
  canvas.addEventListener("dblclick", () => plot.reset());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    // Some browsers count lines, and a pinch on a touchpad comes as small steps with the control key.
    const rate = event.deltaMode ? 0.06 : event.ctrlKey ? 0.01 : 0.002;
    plot.zoomBy(Math.exp(-event.deltaY * rate), event.offsetX, event.offsetY);
  }, { passive: false });
}

/**
 * Goes to the next item along an axis, so that every item can be reached. The first is the one nearest the middle.
 * @param {Plot} plot @param {number} side 0 for across and 1 for up. @param {number} step
 */
function stepAlong(plot, side, step) {
  const values = plot.content.places()[side], sign = side ? 1 : Math.sign(plot.scaleX);
  const order = Uint32Array.from(plot.content.shown()).sort((a, b) => sign * (values[a] - values[b]) || a - b);
  const at = order.indexOf(plot.current);
  choose(plot, at < 0 ? plot.nearest(plot.screenX(plot.centreX), plot.screenY(plot.centreY), Infinity) : order[at + step] ?? plot.current);
}

/** @param {Plot} plot */
function followKeys(plot) {
  /** @type {(side: number, step: number) => (shift: boolean) => void} */
  const arrow = (side, step) => (shift) =>
    shift ? plot.pan(side ? 0 : -step * PAN_STEP, side * step * PAN_STEP) : stepAlong(plot, side, step);
  /** @type {Record<string, ((shift: boolean) => void) | undefined>} */
  const actions = {
    ArrowLeft: arrow(0, -1), ArrowRight: arrow(0, 1), ArrowUp: arrow(1, 1), ArrowDown: arrow(1, -1),
    Enter: () => stepAlong(plot, 0, 0),
    "+": () => plot.zoomBy(ZOOM_STEP), "-": () => plot.zoomBy(1 / ZOOM_STEP), 0: () => plot.reset(),
  };
  plot.canvas.addEventListener("keydown", (event) => {
    const act = actions[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(event.shiftKey);
  });
  plot.canvas.addEventListener("blur", hideTip);
}
