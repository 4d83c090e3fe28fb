// @ts-check
// Keeps the reader's choices in the tab's history, so that Back returns to the same picture.

// Choices are places in lists, which mean nothing once the file has been written again from other data.
const edition = JSON.stringify([data.axes, data.colourings, data.shapings].map((items) => items.map(({ title }) => title)));

function remember() {
  const { plane, hidden, colouring, groups, shaping } = state;
  history.replaceState({
    edition, plane, hidden, search: search.value, shaping: shapings.indexOf(shaping),
    colouring: data.colourings.indexOf(colouring), groups: data.colourings.indexOf(groups),
  }, "");
}

function recall() {
  if (history.state?.edition !== edition) return;
  const { plane, hidden, colouring, groups, shaping } = history.state;
  Object.assign(state, { plane, hidden, colouring: data.colourings[colouring], groups: data.colourings[groups], shaping: shapings[shaping] });
  search.value = history.state.search;
}
