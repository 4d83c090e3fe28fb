// @ts-check
// Two ways to draw the same picture: on a canvas, and as SVG.

/**
 * @typedef {{colour?: string, size?: number, anchor?: "start" | "middle" | "end", halo?: boolean, upright?: boolean}} Lettering
 * @typedef {CanvasPen | SvgPen} Pen
 */

const FONT = 'Arial, "Hiragino Sans", "Yu Gothic", "Noto Sans CJK JP", sans-serif';

/** @param {number} tips @param {number} radius @param {number} turn */
const polygon = (tips, radius, turn) => Array.from({ length: tips }, (_, i) => turn + (i * 2 * Math.PI) / tips)
  .map((angle) => [radius * Math.sin(angle), -radius * Math.cos(angle)]);

/** @param {number} turn */
const cross = (turn) => [0, 1, 2, 3].map((side) => turn + (side * Math.PI) / 2).flatMap((angle) =>
  [[-0.2, -0.6], [0.2, -0.6], [0.2, -0.2]].map(([x, y]) =>
    [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)]));

// The program's markers. The first is the circle.
const CORNERS = [[], polygon(3, 0.68, 0), polygon(4, 0.61, Math.PI / 4), polygon(4, 0.64, 0),
  polygon(3, 0.68, Math.PI), cross(0), cross(Math.PI / 4)];

/** @param {HTMLCanvasElement} canvas */
const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @param {CanvasRenderingContext2D} context @param {number} shape @param {number} size @param {number} x @param {number} y */
function trace(context, shape, size, x, y) {
  context.beginPath();
  if (!shape) context.arc(x, y, size / 2, 0, 2 * Math.PI);
  for (const [right, down] of CORNERS[shape]) context.lineTo(x + right * size, y + down * size);
}

const ruler = contextOf(element("canvas"));

/** @param {string} text */
function widthOf(text, size = 12) {
  ruler.font = `${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/**
 * Cut in the middle, since names often differ only at their ends.
 * @param {string} text @param {number} room
 */
function fitted(text, room, size = 12) {
  const letters = [...text];
  for (let kept = Math.min(letters.length - 1, room >> 2); kept > 1 && widthOf(text, size) > room; kept--) {
    text = [...letters.slice(0, kept - (kept >> 1)), "…", ...letters.slice(-(kept >> 1))].join("");
  }
  return text;
}

class CanvasPen {
  /** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height @param {number} ratio Its pixels to one of the page's. */
  constructor(canvas, width, height, ratio) {
    Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
    this.ratio = ratio;
    this.context = Object.assign(contextOf(canvas), { lineJoin: "round", textBaseline: "middle" });
    this.context.scale(ratio, ratio);
  }

  /** @param {string} colour @param {number[][]} places */
  line(colour, places, lineWidth = 1, dashed = false) {
    const context = Object.assign(this.context, { strokeStyle: colourOf(colour), lineWidth });
    context.setLineDash(dashed ? [5, 3] : []);
    context.beginPath();
    for (const [x, y] of places) context.lineTo(x, y);
    context.stroke();
    context.setLineDash([]);
  }

  /** @param {string} colour @param {number} size @param {number} x @param {number} y */
  ring(colour, size, x, y, lineWidth = 1) {
    trace(Object.assign(this.context, { strokeStyle: colourOf(colour), lineWidth }), 0, size, x, y);
    this.context.stroke();
  }

  /** @param {string} colour @param {number} shape @param {number} size @param {number} x @param {number} y */
  marker(colour, shape, size, x, y, opacity = 1) {
    trace(Object.assign(this.context, { fillStyle: colourOf(colour), globalAlpha: opacity }), shape, size, x, y);
    this.context.fill();
    this.context.globalAlpha = 1;
  }

  /** @param {string} colour @param {number[]} box Left, top, width and height. */
  block(colour, [x, y, width, height]) {
    Object.assign(this.context, { fillStyle: colourOf(colour) }).fillRect(x, y, width, height);
  }

  /** @param {string} text @param {number} x @param {number} y @param {Lettering} lettering */
  text(text, x, y, { colour = "ink", size = 12, anchor = "start", halo, upright } = {}) {
    const context = this.context;
    context.save();
    Object.assign(context, { font: `${size}px ${FONT}`, textAlign: anchor === "middle" ? "center" : anchor });
    Object.assign(context, { fillStyle: colourOf(colour), strokeStyle: colourOf("paper"), lineWidth: 3 });
    context.translate(x, y);
    if (upright) context.rotate(-Math.PI / 2);
    if (halo) context.strokeText(text, 0, 0);
    context.fillText(text, 0, 0);
    context.restore();
  }

  /** @param {number[]} box @param {() => void} paint */
  within([x, y, width, height], paint) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(x, y, width, height);
    this.context.clip();
    paint();
    this.context.restore();
  }
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, String(typeof value === "number" ? Number(value.toFixed(2)) : value));
  }
  return made;
}

/** @param {number[][]} places */
const svgPlaces = (places) => places.map(([x, y]) => `${x.toFixed(2)},${y.toFixed(2)}`).join(" ");

class SvgPen {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.root = this.group = svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT });
  }

  /** @param {string} tag @param {Record<string, string | number>} attributes */
  add(tag, attributes) { return this.group.appendChild(svgElement(tag, attributes)); }

  /** @param {string} colour @param {number[][]} places */
  line(colour, places, lineWidth = 1, dashed = false) {
    const stroke = { stroke: colourOf(colour), "stroke-width": lineWidth, ...(dashed && { "stroke-dasharray": "5 3" }) };
    this.add("polyline", { points: svgPlaces(places), fill: "none", "stroke-linejoin": "round", ...stroke });
  }

  /** @param {string} colour @param {number} size @param {number} cx @param {number} cy */
  ring(colour, size, cx, cy, lineWidth = 1) {
    this.add("circle", { cx, cy, r: size / 2, fill: "none", stroke: colourOf(colour), "stroke-width": lineWidth });
  }

  /** @param {string} colour @param {number} shape @param {number} size @param {number} x @param {number} y */
  marker(colour, shape, size, x, y, opacity = 1) {
    const paint = { fill: colourOf(colour), "fill-opacity": opacity };
    if (!shape) this.add("circle", { cx: x, cy: y, r: size / 2, ...paint });
    else this.add("polygon", { points: svgPlaces(CORNERS[shape].map(([right, down]) => [x + right * size, y + down * size])), ...paint });
  }

  /** @param {string} colour @param {number[]} box */
  block(colour, [x, y, width, height]) { this.add("rect", { x, y, width, height, fill: colourOf(colour) }); }

  /** @param {string} text @param {number} x @param {number} y @param {Lettering} lettering */
  text(text, x, y, { colour = "ink", size = 12, anchor = "start", upright } = {}) {
    const turned = upright && { transform: `rotate(-90 ${x} ${y})` };
    const made = this.add("text", { x, y: y + 0.35 * size, fill: colourOf(colour), "font-size": size, "text-anchor": anchor, ...turned });
    // XML has no way to write these characters.
    made.textContent = text.replace(/[\x00-\x1f\ufffe\uffff]/g, " ");
  }

  /** @param {number[]} box @param {() => void} paint */
  within([x, y, width, height], paint) {
    this.add("clipPath", { id: "frame" }).append(svgElement("rect", { x, y, width, height }));
    this.group = this.add("g", { "clip-path": "url(#frame)" });
    paint();
    this.group = this.root;
  }
}
