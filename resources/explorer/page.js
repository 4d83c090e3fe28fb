// @ts-check
// Ties the controls to the state, and starts the page.

const MOST_LISTED = 8;

const scores = new Plot("scores", { ...scoresContent, pick });
const loadings = new Plot("loadings", loadingsContent);

/** @param {number} point Or -1 for none. */
function pick(point) {
  state.picked = point;
  showDetail(() => pick(-1));
  scores.redraw();
}

/**
 * Picks a point, and brings it into view.
 * @param {number} point
 */
function goTo(point) {
  const [x, y] = scorePlaces().map((values) => values[point]);
  if (!scores.holds(scores.screenX(x), scores.screenY(y))) [scores.centreX, scores.centreY] = [x, y];
  pick(point);
}

/** The rows found, with one whose name is the very query first. */
function bestFound() {
  const exact = points.found.find((point) => folded(nameOf(point)) === state.query);
  const rows = whole(data.rows), first = points.found.slice().sort((a, b) => rows[a] - rows[b]).subarray(0, MOST_LISTED);
  return [...new Set(exact === undefined ? first : [exact, ...first])];
}

function refilter() {
  filterPoints();
  const counts = filled(words.found, { rows: points.found.length.toLocaleString("en"), variables: foundVariables().length || foundFeatures().length });
  const choices = bestFound().map((point) => button(() => goTo(point), nameOf(point)));
  byId("found").replaceChildren(...(state.query ? [element("span", "", counts), ...choices] : []));
  pick(points.shown.includes(state.picked) ? state.picked : -1);
  loadings.redraw();
}

function restyle() {
  for (const [name, colour] of Object.entries(palette())) document.documentElement.style.setProperty(`--${name}`, colour);
  showLegend(refilter);
  refilter();
}

function showPlane() {
  const [across, up] = state.plane;
  axisMenus.forEach((own, side) => (own.selectedIndex = state.plane[side]));
  byId("notes").textContent = [...data.notes, ...data.pointNotes, data.axes[across].against[up]].join(" ").trim();
  pick(state.picked);
  scores.reset();
  loadings.reset();
}

/** @param {string} id @param {string[]} titles @param {number} chosen @param {(at: number) => void} choose */
function menu(id, titles, chosen, choose) {
  const select = /** @type {HTMLSelectElement} */ (byId(id));
  select.append(...titles.map((title) => element("option", "", title)));
  select.selectedIndex = chosen;
  select.addEventListener("change", () => choose(select.selectedIndex));
  return select;
}

/** @param {{title: string}[]} items */
const titlesOf = (items) => items.map(({ title }) => title);

const axisMenus = ["across", "up"].map((id, side) => menu(id, titlesOf(data.axes), state.plane[side], (axis) => {
  // Choosing the other side's axis swaps the two.
  state.plane = state.plane.map((own, at) => (at === side ? axis : own === axis ? state.plane[side] : own));
  showPlane();
}));

menu("colour", titlesOf(data.colourings), data.colouring, (at) => {
  state.colouring = data.colourings[at];
  state.hiddenColours.clear();
  restyle();
});

// The first colouring is one group of circles, which also serves as no shapes at all.
const shapings = [undefined, data.colourings[0], ...data.shapings];
menu("shape", [words.asColours, words.none, ...titlesOf(data.shapings)], shapings.indexOf(state.shaping), (at) => {
  state.shaping = shapings[at];
  state.hiddenShapes.clear();
  restyle();
});

const search = /** @type {HTMLInputElement} */ (byId("search"));
search.addEventListener("input", () => {
  state.query = folded(search.value).trim();
  refilter();
});
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && points.found.length) goTo(bestFound()[0]);
});
darkScheme.addEventListener?.("change", restyle);
addEventListener("scroll", () => (byId("tip").hidden = true));

byId("detail").hidden = !data.traits;
byId("loadings-panel").hidden = !drawnVariables().length;
byId("panels").classList.toggle("one-map", Boolean(data.traits) && !drawnVariables().length);
byId("panels").classList.toggle("rows-only", !data.traits);
if (!whole(data.rows).length) {
  byId("detail").hidden = true;
  for (const id of ["colour", "shape"]) byId(id).parentElement?.setAttribute("hidden", "");
}
// Without rows, the map stays only if the variables are on it.
if (!whole(data.rows).length && (drawnVariables().length || !data.featurePoints.length)) {
  byId("scores-panel").hidden = true;
  byId("loadings-panel").append(byId("notes"));
  byId("panels").classList.add("variables-only");
}
document.querySelector("main")?.removeAttribute("hidden");
showText();
showScree();
restyle();
showPlane();
