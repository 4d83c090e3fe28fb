// @ts-check
// What a reader can take away: a figure with its legend, and the scores.

const KEY_LINE = 20, RAMP_WIDTH = 120;

/**
 * Sets the legend in lines below the plot.
 * @param {KeyRow[]} rows
 */
function keyLayout(rows) {
  /** @type {((pen: Pen) => void)[]} */
  const strokes = [];
  const right = PAPER.width - MARGIN.right;
  let x = 0, y = PAPER.height - KEY_LINE / 4;
  /** @param {number} width @param {(pen: Pen, x: number, y: number) => void} paint */
  const put = (width, paint) => {
    if (x + width > right) [x, y] = [MARGIN.left, y + KEY_LINE];
    const [left, level] = [x, y];
    strokes.push((pen) => paint(pen, left, level));
    x += width + 14;
  };
  for (const { title, ramp, entries } of rows) {
    x = Infinity;
    const heading = fitted(title, right - MARGIN.left);
    put(widthOf(heading), (pen, left, level) => pen.text(heading, left, level, { colour: "muted" }));
    if (ramp) {
      const [low, high] = ramp.ends, start = widthOf(low) + 6, step = RAMP_WIDTH / ramp.colours.length;
      put(start + RAMP_WIDTH + 6 + widthOf(high), (pen, left, level) => {
        pen.text(low, left, level);
        // Each step runs on under the next, so that no seam shows.
        ramp.colours.forEach((colour, at) => pen.block(colour, [left + start + at * step, level - 5, RAMP_WIDTH - at * step, 10]));
        pen.text(high, left + start + RAMP_WIDTH + 6, level);
      });
    }
    for (const { text, paint } of entries) {
      const indent = paint ? 15 : 0, name = fitted(text, right - MARGIN.left - indent);
      put(indent + widthOf(name), (pen, left, level) => {
        paint?.(pen, left + 5, level);
        pen.text(name, left + indent, level, { colour: paint ? "ink" : "muted" });
      });
    }
  }
  return { strokes, height: y + KEY_LINE };
}

/**
 * The view on show, at one size and on white, whatever the screen.
 * @template {Pen} SomePen
 * @param {Plot} plot @param {(height: number) => SomePen} penFor
 */
function paintFigure(plot, penFor) {
  const { strokes, height } = keyLayout(plot.content.key()), pen = penFor(height);
  state.onPaper = true;
  pen.block("paper", [0, 0, PAPER.width, height]);
  plot.layOutOnPaper();
  plot.paint(pen);
  for (const stroke of strokes) stroke(pen);
  state.onPaper = false;
  plot.layOut();
  return pen;
}

/** @param {string} name @param {Blob} content */
function download(name, content) {
  const link = Object.assign(element("a"), { download: name, href: URL.createObjectURL(content) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * With an apostrophe in front if a spreadsheet would run it as a formula, as in the program's other tables.
 * @param {string} text
 */
function textCell(text) {
  const runs = /^(\s*[=+\-@＝＋－＠]|[\t\r])/.test(text) && !/^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?( %)?$/.test(text);
  return `"${runs ? "'" : ""}${text.replace(/"/g, '""')}"`;
}

/** Every row and axis of the page, in the table's order. */
function scoresCsv() {
  const rows = whole(data.rows), heads = [words.rowHeading, ...titlesOf(data.columns), ...data.axes.map(({ name }) => name)];
  const lines = [...rows.keys()].sort((a, b) => rows[a] - rows[b]).map((point) => [
    rows[point],
    ...data.columns.map((column) => textCell(cellOf(column, point))),
    ...data.axes.map((axis) => Number(real(axis.scores)[point].toPrecision(6))),
  ]);
  // Without the mark at the start, Excel misreads all but Latin letters.
  return `\ufeff${[heads.map(textCell), ...lines].join("\r\n")}\r\n`;
}

/** @param {Plot} plot @param {boolean} withScores */
function addSaveButtons(plot, withScores) {
  const name = () => [plot.canvas.id, ...state.plane.map((axis) => data.axes[axis].name)].join("-");
  const svg = button(() => {
    const { root } = paintFigure(plot, (height) => new SvgPen(PAPER.width, height));
    download(`${name()}.svg`, new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" }));
  }, words.saveSvg);
  const png = button(() => {
    const canvas = element("canvas"), file = `${name()}.png`;
    paintFigure(plot, (height) => new CanvasPen(canvas, PAPER.width, height, PAPER.ratio));
    canvas.toBlob((picture) => picture && download(file, picture));
  }, words.savePng);
  const csv = button(() => download("scores.csv", new Blob([scoresCsv()], { type: "text/csv" })), words.saveCsv);
  plot.canvas.parentElement?.append(element("footer", "", svg, png, ...(withScores ? [csv] : [])));
}
