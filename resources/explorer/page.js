// @ts-check
// Ties the controls to the state, and starts the page.

const scores = new Plot("scores", { ...scoresContent, pick });
const loadings = new Plot("loadings", data.spectrum ? curvesContent(data.spectrum) : arrowsContent);
const plots = [scores, loadings];
const search = /** @type {HTMLInputElement} */ (byId("search"));

/** @param {number} point Or -1 for none. */
function pick(point) {
  state.picked = scores.current = point;
  showDetail(() => {
    pick(-1);
    scores.canvas.focus({ preventScroll: true });
  });
  scores.redraw();
  if (point < 0) return;
  // On a phone the details lie over the foot of the screen, and the plot moves clear of them.
  (getComputedStyle(byId("detail")).position === "fixed" ? scores.canvas : byId("detail")).scrollIntoView({ block: "nearest" });
}

/** @param {number} point One that the search found. */
function goTo(point) {
  if (showGroupsOf(point)) restyle();
  choose(scores, point);
}

function refilter() {
  state.query = folded(search.value).trim();
  points.shown = unhiddenPoints();
  points.found = foundPoints();
  showFound(goTo);
  if (!points.shown.includes(state.picked)) pick(-1);
  for (const plot of plots) plot.redraw();
  hideTip();
  remember();
}

function applyPalette() {
  for (const [name, colour] of Object.entries(palette())) document.documentElement.style.setProperty(`--${name}`, colour);
  showLegend(refilter);
}

function restyle() {
  applyPalette();
  refilter();
}

function showPlane() {
  const [across, up] = state.plane, verdict = data.verdicts[Math.max(across, up)][Math.min(across, up)];
  axisMenus.forEach((select, side) => (select.selectedIndex = state.plane[side]));
  byId("verdict").textContent = verdict.text;
  byId("verdict").classList.toggle("warning", verdict.doubtful);
  byId("notes").textContent = [...data.notes, ...data.pointNotes, data.axes[across].against[up]].join(" ").trim();
  pick(state.picked);
  for (const plot of plots) plot.reset();
  hideTip();
  remember();
}

/** @param {string} id @param {string[]} titles @param {number} chosen @param {(at: number) => void} changed */
function menu(id, titles, chosen, changed) {
  const select = /** @type {HTMLSelectElement} */ (byId(id));
  select.append(...titles.map((title) => element("option", "", title)));
  select.selectedIndex = chosen;
  select.addEventListener("change", () => changed(select.selectedIndex));
  return select;
}

/** @param {{title: string}[]} items */
const titlesOf = (items) => items.map(({ title }) => title);

recall();

const axisMenus = ["across", "up"].map((id, side) => menu(id, titlesOf(data.axes), state.plane[side], (axis) => {
  // Choosing the other side's axis swaps the two.
  state.plane = state.plane.map((shown, at) => (at === side ? axis : shown === axis ? state.plane[side] : shown));
  showPlane();
}));

menu("colour", titlesOf(data.colourings), data.colourings.indexOf(state.colouring), (at) => {
  state.colouring = data.colourings[at];
  if (hasGroups(state.colouring)) state.groups = state.colouring;
  restyle();
});

menu("shape", [words.asColours, words.none, ...titlesOf(data.shapings)], shapings.indexOf(state.shaping), (at) => {
  state.shaping = shapings[at];
  restyle();
});

search.addEventListener("input", refilter);
search.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && points.found.length) goTo(points.found[0]);
});
darkScheme.addEventListener?.("change", restyle);
addEventListener("scroll", hideTip);
addEventListener("pointerdown", hideTip);
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.isComposing) return;
  event.preventDefault();
  if (byId("detail").contains(document.activeElement)) scores.canvas.focus();
  if (state.picked >= 0 || !byId("tip").hidden) pick(-1);
  else search.value = "";
  refilter();
});
// The browser prints a canvas as it finds it, so each is painted for the paper first.
for (const moment of ["beforeprint", "afterprint"]) {
  addEventListener(moment, () => {
    state.onPaper = moment === "beforeprint";
    applyPalette();
    for (const plot of plots) plot.repaint();
  });
}

for (const plot of plots) {
  addZoomButtons(plot);
  addSaveButtons(plot, plot === scores && whole(data.rows).length > 0);
  followPointers(plot);
  followKeys(plot);
}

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
  loadings.canvas.before(byId("verdict"));
  byId("panels").classList.add("variables-only");
}
document.querySelector("main")?.removeAttribute("hidden");
showText();
showScree();
restyle();
showPlane();
