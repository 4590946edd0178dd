// Draws the part of the timeline that is in view.
const sheet = byId("timeline");
const AXIS_HEIGHT = 22;
const TALLEST_ROW = 26;
const MOST_ARROWS = 1500;

// There is room after the end for the calls that never returned.
const extent = timeline.unfinished?.length > 0 ? duration * 1.06 || 1e-9 : duration;
const view = {start: 0, span: extent, firstRow: 0, rowCount: rows.length, left: 0, width: 0, height: 0};
let arrows = [];

const rowHeight = () => view.height / view.rowCount;
const xOf = (date) => view.left + (date - view.start) / view.span * view.width;
const dateAt = (x) => view.start + (x - view.left) / view.width * view.span;
const topOf = (index) => AXIS_HEIGHT + (index - view.firstRow) * rowHeight();
const middleOf = (row) => topOf(row.index + 0.5);
const indexOfRowAt = (y) => view.firstRow + Math.floor((y - AXIS_HEIGHT) / rowHeight());
const isInView = (start, end) => end >= view.start && start <= view.start + view.span;
const isRowInView = ({index}) => index >= view.firstRow && index < view.firstRow + view.rowCount;

function labelOf(row) {
  if (row.thread) return `thread ${row.thread}`;
  return sheet.clientWidth < 500 || timeline.rows ? row.name.replace(/^ranks? /, "") : row.name;
}

function measureSheet() {
  const context = contextOf(sheet, 1, 1);
  const labels = [rows[rows.length - 1], rows.findLast((row) => !row.thread), rows.findLast((row) => row.thread)];

  view.left = Math.ceil(Math.max(...labels.filter(Boolean).map((row) => context.measureText(labelOf(row)).width))) + 10;
  view.width = Math.max(sheet.clientWidth - view.left, 1);
  view.height = Math.min(rows.length * TALLEST_ROW, clamp(Math.round(window.innerHeight * 0.62), 200, 640));
}

// For each column of pixels, the share of these rows' time in each state.
function sharesOfRows(first, end) {
  const shares = new Float32Array(STATES.length * view.width);
  const cover = (start, stop, state, share) => {
    const left = Math.max(xOf(start) - view.left, 0);
    const right = Math.min(xOf(stop) - view.left, view.width);
    for (let x = Math.floor(left); x < right; x++)
      shares[STATES.length * x + state] += (Math.min(right, x + 1) - Math.max(left, x)) * share / (end - first);
  };

  for (const row of rows.slice(first, end))
    eachStretch(row, view.start, view.start + view.span, (stretch) => eachPart(stretch, cover));
  return shares;
}

// States that share a column are stacked, or dithered where there is no room. They are never blended,
// as that would give the colour of another state.
function paintBand(pixels, tints, shares, top, height) {
  for (let x = 0; x < view.width; x++) {
    const offset = height > 3 ? 0.5 : 0.01 + 0.98 * ((x * 0.7548777 + top * 0.5698403) % 1);
    let [state, reached] = [0, shares[STATES.length * x]];
    for (let y = 0; y < height; y++) {
      while (state < STATES.length && reached < (y + offset) / height) reached += shares[STATES.length * x + ++state];
      if (state < STATES.length) pixels[(top + height - 1 - y) * view.width + x] = tints[state];
    }
  }
}

function pixelOf(hex) {
  const channels = [1, 3, 5].map((place) => parseInt(hex.slice(place, place + 2), 16));
  return new Uint32Array(Uint8Array.of(...channels, 255).buffer)[0];
}

function drawRows(context) {
  const image = new ImageData(view.width, view.height);
  const pixels = new Uint32Array(image.data.buffer);
  const tints = STATES.map((name) => pixelOf(colour(name)));
  const bands = Math.min(view.rowCount, view.height);
  const gap = rowHeight() >= 16 ? 2 : rowHeight() >= 6 ? 1 : 0;
  const edge = (band, size) => Math.round(band * size / bands);

  for (let band = 0; band < bands; band++) {
    const shares = sharesOfRows(view.firstRow + edge(band, view.rowCount), view.firstRow + edge(band + 1, view.rowCount));
    const top = edge(band, view.height);
    paintBand(pixels, tints, shares, top, edge(band + 1, view.height) - top - gap);
  }

  const strip = Object.assign(element("canvas"), {width: image.width, height: image.height});
  strip.getContext("2d").putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(strip, view.left, AXIS_HEIGHT);
}

const endsOf = (message) => [xOf(message.sent), middleOf(message.fromRow), xOf(message.arrival), middleOf(message.toRow)];

function strokeArrows(context, list, width, opacity) {
  context.beginPath();
  for (const [fromX, fromY, toX, toY] of list.map(endsOf)) {
    context.moveTo(fromX, fromY);
    context.lineTo(toX, toY);
    context.rect(toX - 1, toY - 1, 2, 2);
  }
  context.strokeStyle = colour("ink") + opacity;
  context.lineWidth = width;
  context.stroke();
}

// Returns what the reader should know of the arrows.
function drawMessages(context) {
  const showsInternal = byId("show-internal").checked;
  const visible = messages.filter((message) => isInView(message.sent, message.arrival) &&
    (showsInternal || !message.isInternal) && (isRowInView(message.fromRow) || isRowInView(message.toRow)));

  if (visible.length > Math.min(MOST_ARROWS, view.width * view.height / 150)) return "Zoom in to see messages.";
  arrows = visible;
  strokeArrows(context, arrows, 0.8, "88");
  if (timeline.messages.length === timeline.message_count) return "";
  return `The page has ${count(timeline.messages.length)} of the ${count(timeline.message_count)} messages.`;
}

function drawPath(context) {
  const segments = report.critical_path.segments.filter(([, start, end]) => isInView(start, end));

  context.beginPath();
  for (const [rank, start, end, isNetwork, thread] of segments) {
    const y = middleOf(rowFor(rank + thread * report.rank_count) ?? rowFor(rank));
    // Where there are many, the lines from rank to rank would hide all else.
    if (segments.length > view.width / 4) context.moveTo(xOf(start), y);
    else if (!isNetwork || start <= view.start) context.lineTo(xOf(start), y);
    context.lineTo(xOf(end), y);
  }
  context.strokeStyle = colour("path");
  context.lineWidth = 2;
  context.lineJoin = "round";
  context.stroke();
}

// Frames a stretch, and joins its wait to the row that ended it.
function drawChoice(context, {row, stretch, message}) {
  if (message) return strokeArrows(context, [message], 2, "ff");
  if (!stretch) return;

  const left = Math.max(xOf(stretch.start), view.left - 4);
  const right = Math.min(xOf(stretch.end), view.left + view.width + 4);
  const late = stretch.type === "call" && awaitedRow(row, stretch);
  context.strokeStyle = context.fillStyle = colour("ink");
  context.lineWidth = 2;
  context.strokeRect(left, topOf(row.index), Math.max(right - left, 1), Math.max(rowHeight() - 2, 2));
  if (!late) return;

  const x = xOf(stretch.start + stretch.waited);
  context.setLineDash([4, 3]);
  context.stroke(new Path2D(`M${x} ${middleOf(row)}V${middleOf(late)}`));
  context.beginPath();
  context.arc(x, middleOf(late), 4, 0, 2 * Math.PI);
  context.fill();
}

function drawScales(context) {
  const widest = context.measureText(seconds(view.start + view.span, Math.ceil(Math.log10(1 + view.start / view.span)) + 2)).width;
  const rough = view.span * Math.max(widest + 20, 70) / view.width;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough);
  const last = Math.min(view.start + view.span, duration);

  context.fillStyle = colour("faint");
  for (let tick = Math.ceil(view.start / step); tick * step <= last; tick++) {
    const [x, text] = [Math.round(xOf(tick * step)), seconds(tick * step, 12)];
    context.fillRect(x, 6, 1, AXIS_HEIGHT - 8);
    if (x + 4 + context.measureText(text).width <= sheet.clientWidth) context.fillText(text, x + 4, 14);
  }
  context.textBaseline = "middle";
  context.textAlign = "right";

  const every = 2 ** Math.max(Math.ceil(Math.log2(15 / rowHeight())), 0);
  for (const row of rows.slice(view.firstRow, view.firstRow + view.rowCount))
    if (row.index % every === 0)
      context.fillText(labelOf(row), view.left - 8, Math.min(middleOf(row), AXIS_HEIGHT + view.height - 6));
}

function describeView(ofMessages) {
  const end = Math.min(view.start + view.span, duration);
  const [first, last] = [rows[view.firstRow], rows[view.firstRow + view.rowCount - 1]];
  const part = view.rowCount < rows.length ? `, ${first.name} to ${last.name}` : "";
  const detail = timeline.rows ? `A row stands for ${timeline.ranks_per_row} ranks, in bins of ${seconds(timeline.bin_seconds)}. `
    : timeline.fused.length > 0 ? "Short calls are fused, and drawn as stacked shares of time. " : "";

  byId("view").textContent = `From ${seconds(view.start, 6)} to ${seconds(end, 6)}${part}.`;
  byId("timeline-note").textContent = detail + ofMessages;
}

// `choose` gives what the tooltip is about. It is asked once the arrows are known.
let picture;
function drawTimeline(choose) {
  const context = contextOf(sheet, sheet.clientWidth, AXIS_HEIGHT + view.height);

  arrows = [];
  drawScales(context);
  context.rect(view.left, AXIS_HEIGHT - 1, view.width, view.height + 1);
  context.clip();
  drawRows(context);
  describeView(byId("show-messages").checked ? drawMessages(context) : "");
  if (byId("show-path").checked) drawPath(context);
  picture = Object.assign(element("canvas"), {width: sheet.width, height: sheet.height});
  picture.getContext("2d").drawImage(sheet, 0, 0);
  markChoice(choose());
}

// Much faster than to draw it all again.
function markChoice(choice) {
  const context = sheet.getContext("2d");

  context.save();
  context.resetTransform();
  context.clearRect(0, 0, sheet.width, sheet.height);
  context.drawImage(picture, 0, 0);
  context.restore();
  context.save();
  if (choice) drawChoice(context, choice);
  context.restore();
}
