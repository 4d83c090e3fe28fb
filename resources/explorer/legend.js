// @ts-check
// The legend, and the groups that it hides. They stay hidden whatever colours and shapes the points.

const groupings = [...data.colourings, ...data.shapings];

/** @param {Colouring} colouring */
const hasGroups = ({ entries, ramp }) => entries.length > 0 && !ramp.length;

/**
 * The same for a group among the colours and among the shapes.
 * @param {Grouping} grouping @param {Entry} entry
 */
const groupKey = ({ name }, { text, count }) => JSON.stringify([name, text, count]);

/** @param {Grouping} grouping */
const hiddenOf = (grouping) => grouping.entries.filter((entry) => state.hidden.has(groupKey(grouping, entry)));

function unhiddenPoints() {
  let shown = new Uint32Array(whole(data.rows).length).map((_, point) => point);
  for (const grouping of groupings) {
    for (const { code } of hiddenOf(grouping)) shown = shown.filter((point) => whole(grouping.codes)[point] !== code);
  }
  return shown;
}

/** @param {number} point @returns {boolean} Whether any was hidden. */
function showGroupsOf(point) {
  const keys = groupings.flatMap((grouping) =>
    hiddenOf(grouping).filter(({ code }) => whole(grouping.codes)[point] === code).map((entry) => groupKey(grouping, entry)));
  for (const key of keys) state.hidden.delete(key);
  return keys.length > 0;
}

/** The colours, the shapes, and then, without markers, other groups that are hidden or that were last in use. */
function legendRows() {
  const { colouring, shaping, groups } = state, { colours, shapes, ramp } = colouring;
  /** @type {{grouping: Grouping, ramp?: KeyRow["ramp"], look?: (code: number) => [string, number]}[]} */
  const rows = [];
  if (colouring.name) {
    const look = (/** @type {number} */ code) => /** @type {[string, number]} */ ([colours[code], shaping ? 0 : shapes[code] ?? 0]);
    rows.push({ grouping: colouring, look, ramp: ramp.length ? { ends: ramp, colours: colours.slice(0, -1) } : undefined });
  }
  if (shaping?.entries.length) rows.push({ grouping: shaping, look: (code) => ["muted", shaping.shapes[code]] });
  for (const grouping of groupings) {
    const listed = rows.flatMap((row) => row.grouping.entries.map((entry) => groupKey(row.grouping, entry)));
    const wanted = grouping === groups && hasGroups(groups) ? grouping.entries : hiddenOf(grouping);
    if (wanted.some((entry) => !listed.includes(groupKey(grouping, entry)))) rows.push({ grouping });
  }
  return rows;
}

/** @param {string} colour @param {number} shape */
function swatch(colour, shape) {
  const canvas = element("canvas");
  new CanvasPen(canvas, 14, 14, 3).marker(colour, shape, 10, 7, 7);
  return canvas;
}

/** @param {NonNullable<KeyRow["ramp"]>} ramp */
function rampParts({ ends, colours }) {
  const bar = element("div", "ramp");
  bar.style.background = `linear-gradient(to right, ${colours.map(colourOf)})`;
  return [ends[0], bar, ends[1]];
}

/** @param {() => void} changed Called when a group is hidden or shown. */
function showLegend(changed) {
  /** @type {Map<HTMLInputElement, string>} */
  const boxes = new Map();
  const tick = () => boxes.forEach((key, box) => (box.checked = !state.hidden.has(key)));
  const rows = legendRows().map(({ grouping, ramp, look }) =>
    element("div", "", element("b", "", grouping.title), ...(ramp ? rampParts(ramp) : []), ...grouping.entries.map((entry) => {
      const box = Object.assign(element("input"), { type: "checkbox", autocomplete: "off" }), key = groupKey(grouping, entry);
      boxes.set(box, key);
      box.addEventListener("change", () => {
        state.hidden[box.checked ? "delete" : "add"](key);
        tick();
        changed();
      });
      return element("label", "", box, ...(look ? [swatch(...look(entry.code))] : []),
        element("span", "", entry.text), element("small", "", `(${entry.count.toLocaleString("en")})`));
    })));
  tick();
  byId("legend").replaceChildren(...rows, ...(boxes.size ? [element("p", "note hint", words.legendHint)] : []));
}

/** For a saved figure, which says what it leaves out. @returns {KeyRow[]} */
const legendKey = () => legendRows().flatMap(({ grouping, ramp, look }) => {
  const hidden = hiddenOf(grouping);
  /** @type {KeyEntry[]} */
  const entries = grouping.entries.flatMap((entry) => {
    const text = `${entry.text} (${entry.count.toLocaleString("en")})`;
    if (hidden.includes(entry)) return [{ text: filled(words.hiddenGroup, { name: text }) }];
    return look ? [{ text, paint: (pen, x, y) => pen.marker(...look(entry.code), 9, x, y) }] : [];
  });
  return ramp || entries.length ? [{ title: grouping.title, ramp, entries }] : [];
});
