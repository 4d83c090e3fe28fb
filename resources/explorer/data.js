// @ts-check
// The data that the program wrote into the page, and what the reader has chosen to see of it.
"use strict";

/**
 * @typedef {{width: number, bytes: string}} Whole Unsigned integers, in base 64.
 * @typedef {{unit: number, width: number, bytes: string}} Real Multiples of a unit, in base 64.
 * @typedef {{code: number, text: string, count: number}} Entry
 * @typedef {{name: string, title: string, codes: Whole, shapes: number[], entries: Entry[]}} Grouping
 * @typedef {Grouping & {colours: string[], ramp: string[]}} Colouring
 * @typedef {object} Data
 * @property {Record<string, string>} words
 * @property {{title: string, items: string[]}[]} sections
 * @property {string[]} notes
 * @property {Whole} rows Each point's row number in the table.
 * @property {{name: string, title: string, scores: Real, against: string[]}[]} axes
 * @property {{text: string, doubtful: boolean}[][]} verdicts Of each axis with each earlier one.
 * @property {number[]} plane
 * @property {{title: string, levels: string[], codes: Whole}[]} columns
 * @property {number} label A place among the columns, or -1.
 * @property {Colouring[]} colourings
 * @property {number} colouring
 * @property {Grouping[]} shapings
 * @property {number} shaping A place among the shapings, or -1 to follow the colours.
 * @property {string[]} variables
 * @property {Real[]} loadings For each axis, those of the leading variables.
 * @property {{title: string, upTitle: string, descending: boolean, positions: Real, stretches: number[][]} | null} spectrum
 * @property {boolean} circle Whether loadings lie within the unit circle.
 * @property {string[]} loadingNotes
 * @property {{text: string, colour: string, place: number[]}[]} featurePoints Categories or columns, each with a place on every axis.
 * @property {string[]} pointNotes
 * @property {{count: number, variables: Whole, distances: Real, values: Real | null, note: string} | null} traits Null without variables.
 * @property {{share: number, total: number, kept: boolean, text: string}[]} scree
 * @property {Record<"light" | "dark", Record<string, string>>} palettes
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const words = data.words;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

// The first colouring is one group of circles, which also serves as no shapes at all.
const shapings = [undefined, data.colourings[0], ...data.shapings];

const state = {
  plane: data.plane,
  colouring: data.colourings[data.colouring],
  /** @type {Grouping | undefined} */
  shaping: data.shapings[data.shaping],
  /** The groups that last coloured the points. They stay in the legend when a variable takes over. */
  groups: data.colourings[data.colouring],
  /** @type {Set<string>} */
  hidden: new Set(),
  /** While a figure is saved or printed. */
  onPaper: false,
  query: "",
  picked: -1,
};

/**
 * Decodes each array once, when it is first needed.
 * @template {{bytes: string}} Packed
 * @template Unpacked
 * @param {(buffer: ArrayBuffer, packed: Packed) => Unpacked} read
 * @returns {(packed: Packed) => Unpacked}
 */
function decoder(read) {
  const known = new Map();
  return (packed) => {
    if (!known.has(packed)) {
      const text = atob(packed.bytes), bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      known.set(packed, read(bytes.buffer, packed));
    }
    return known.get(packed);
  };
}

const whole = decoder((buffer, /** @type {Whole} */ { width }) =>
  width === 1 ? new Uint8Array(buffer) : width === 2 ? new Uint16Array(buffer) : new Uint32Array(buffer));
const real = decoder((buffer, /** @type {Real} */ { unit, width }) =>
  (width === 8 ? new Float64Array(buffer) : new Float64Array(new Float32Array(buffer))).map((value) => value * unit));

const palette = () => data.palettes[darkScheme.matches && !state.onPaper ? "dark" : "light"];

/** @param {string} name A name in the palette, or a colour. */
const colourOf = (name) => palette()[name] ?? name;

/** @param {string} template @param {Record<string, string | number>} values */
const filled = (template, values) => template.replace(/{(\w+)}/g, (_, key) => String(values[key]));

/** @param {number} value @param {number} digits */
function numberText(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits)), size = Math.abs(rounded);
  return (size && (size < 1e-4 || size >= 1e7) ? rounded.toExponential() : String(rounded)).replace(/-/g, "−");
}

/**
 * A value as it was written in the file. One that was computed has no last digit, and gets six.
 * @param {number} value
 */
function valueText(value) {
  const isWritten = Number(value.toPrecision(12)) === value || Number.isSafeInteger(value);
  return String(isWritten ? value : Math.abs(value) >= 1e6 ? Math.round(value) : Number(value.toPrecision(6))).replace(/-/g, "−");
}

/**
 * For searching: neither capitals nor full-width forms matter.
 * @param {string} text
 */
const folded = (text) => text.normalize("NFKC").toLowerCase();

/** @param {Data["columns"][number]} column @param {number} point */
const cellOf = (column, point) => column.levels[whole(column.codes)[point]];

/** How many rows have each label. */
const namesakes = new Uint32Array(data.columns[data.label]?.levels.length ?? 0);
if (data.label >= 0) for (const code of whole(data.columns[data.label].codes)) namesakes[code]++;

/**
 * With the row's number where the label alone does not say which it is.
 * @param {number} point
 */
function nameOf(point) {
  const labels = data.columns[data.label], label = labels && cellOf(labels, point);
  const row = filled(words.row, { row: whole(data.rows)[point] });
  return !label ? row : namesakes[whole(labels.codes)[point]] > 1 ? `${label} (${row})` : label;
}

/**
 * The only way in which text reaches the document, and it never parses any.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} kind Its class. @param {...(Node | string)} children
 */
function element(tag, kind = "", ...children) {
  const made = document.createElement(tag);
  if (kind) made.className = kind;
  made.append(...children);
  return made;
}

/** @param {() => void} act @param {...(Node | string)} children */
function button(act, ...children) {
  const made = element("button", "", ...children);
  made.addEventListener("click", act);
  return made;
}
