// @ts-check
// Finding rows, in hidden groups too, and listing them.

const LISTED_AT_ONCE = 100;

/** In the table's order, but with a row whose name is the very query first. */
function foundPoints() {
  const rows = whole(data.rows), query = state.query;
  if (!query) return new Uint32Array(0);
  const searched = data.columns.map(({ levels, codes }) =>
    ({ holds: levels.map((level) => folded(level).includes(query)), codes: whole(codes) }));
  const row = Number(query.replace(folded(filled(words.row, { row: "" })).trim(), ""));
  const found = new Uint32Array(rows.length).map((_, point) => point)
    .filter((point) => rows[point] === row || searched.some(({ holds, codes }) => holds[codes[point]]));
  const exact = found.find((point) => folded(nameOf(point)) === query);
  return found.sort((a, b) => Number(b === exact) - Number(a === exact) || rows[a] - rows[b]);
}

/** @param {(point: number) => void} goTo */
function showFound(goTo) {
  const list = byId("found"), { found } = points;
  if (!state.query) return list.replaceChildren();
  const shown = new Set(points.shown), variables = foundVariables().length || foundFeatures().length;
  list.replaceChildren(element("span", "", filled(words.found, { rows: found.length.toLocaleString("en"), variables })));
  const listFrom = (/** @type {number} */ start) => {
    const end = start + LISTED_AT_ONCE, choices = Array.from(found.subarray(start, end), (point) => {
      const name = fitted(nameOf(point), WIDEST_LABEL);
      const choice = button(() => goTo(point), shown.has(point) ? name : filled(words.hiddenGroup, { name }));
      return Object.assign(choice, { title: nameOf(point), className: shown.has(point) ? "" : "hidden-row" });
    });
    const more = button(() => {
      more.remove();
      listFrom(end).focus();
    }, words.more);
    list.append(...choices, ...(end < found.length ? [more] : []));
    return choices[0];
  };
  listFrom(0);
}
