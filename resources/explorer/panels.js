// @ts-check
// What stands around the plots: what sets a point apart, the scree and the text.

/** @param {"td" | "th"} tag @param {...(Node | string)} cells */
const tableRow = (tag, ...cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));

/** @param {number} share From -1 to 1. */
function signedBar(share) {
  const bar = element("div");
  bar.style.width = `${50 * Math.abs(share)}%`;
  bar.style.marginLeft = `${50 + 50 * Math.min(share, 0)}%`;
  return element("div", "track", bar);
}

/** @param {() => void} close */
function showDetail(close) {
  if (!data.traits) return;
  const point = state.picked, { count, variables, values, note } = data.traits;
  byId("detail").classList.toggle("open", point >= 0);
  if (point < 0) return byId("detail").replaceChildren(element("div", "note", words.prompt));
  const distances = real(data.traits.distances);
  const cells = Array.from({ length: count }, (_, at) => point * count + at)
    .sort((a, b) => Math.abs(distances[b]) - Math.abs(distances[a]));
  // The bars of an ordinary row should look short.
  const reach = Math.max(3, Math.abs(distances[cells[0]]));
  const rows = cells.map((cell) => tableRow("td",
    data.variables[whole(variables)[cell]],
    !values ? "" : Number.isNaN(real(values)[cell]) ? words.empty : valueText(real(values)[cell]),
    (distances[cell] < 0 ? "−" : "+") + Math.abs(distances[cell]).toFixed(1),
    signedBar(distances[cell] / reach)));
  byId("detail").replaceChildren(
    element("header", "", element("h2", "", filled(words.apart, { name: nameOf(point) })), button(close, words.close)),
    element("div", "note", pointLines(point).join(" · ")),
    element("table", "", tableRow("th", words.variable, values ? words.value : "", words.distance, ""), ...rows),
    element("p", "note", note));
}

function showScree() {
  const bars = data.scree.map(({ share, kept, text }) => {
    const bar = element("div", kept ? "kept" : "");
    bar.style.height = `${(160 * share) / data.scree[0].share}px`;
    bar.title = text;
    return bar;
  });
  const headed = (/** @type {string} */ heading, /** @type {(Node | string)[]} */ cells) =>
    element("tr", "", element("th", "", heading), ...cells.map((cell) => element("td", "", cell)));
  byId("scree").replaceChildren(
    headed("", bars),
    headed(words.component, data.scree.map((_, at) => String(at + 1))),
    headed(words.share, data.scree.map(({ share }) => (100 * share).toFixed(1))),
    headed(words.cumulative, data.scree.map(({ total }) => (100 * total).toFixed(0))));
}

function showText() {
  for (const named of document.querySelectorAll("[data-word]")) named.textContent = words[named.getAttribute("data-word") ?? ""];
  byId("loading-notes").textContent = data.loadingNotes.join(" ");
  byId("sections").replaceChildren(...data.sections.flatMap(({ title, items }) => [
    element("h2", "", title),
    items.length === 1 ? element("p", "", items[0]) : element("ul", "", ...items.map((item) => element("li", "", item))),
  ]));
}
