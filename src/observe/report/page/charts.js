// The communication matrix, and the use of links.
const MATRIX_MARGIN = 0.06;

// A cell that stands for several pairs has the colour of its heaviest, so the strongest is the busiest pair's.
function drawMatrix(most) {
  const {size, cells} = report.matrix;
  const side = byId("matrix").clientWidth;
  const margin = side * MATRIX_MARGIN;
  const step = (side - margin) / size;
  const context = contextOf(byId("matrix"), side, side);

  context.fillStyle = colour("panel");
  context.fillRect(margin, margin, side, side);
  context.fillStyle = colour("heat");
  for (const [from, to, , , heaviest] of cells) {
    context.globalAlpha = 0.14 + 0.86 * Math.sqrt(shareOf(heaviest, most));
    context.fillRect(margin + to * step, margin + from * step, step, step);
  }
  context.globalAlpha = 1;
  context.fillStyle = colour("faint");
  context.fillText(`Receiver, 0 to ${report.rank_count - 1} →`, margin, margin - 7);
  context.rotate(-Math.PI / 2);
  context.textAlign = "right";
  context.fillText("← Sender", -margin, margin - 7);
}

function ringCell(from, to) {
  const side = byId("matrix").clientWidth;
  const centre = (index) => side * (MATRIX_MARGIN + (index + 0.5) * (1 - MATRIX_MARGIN) / report.matrix.size);
  const context = byId("matrix").getContext("2d");

  context.rotate(Math.PI / 2);
  context.strokeStyle = colour("path");
  context.lineWidth = 1.5;
  context.arc(centre(to), centre(from), 7, 0, 2 * Math.PI);
  context.stroke();
}

function showMatrix() {
  const {size, cells, ranks_per_row: ranksPerRow} = report.matrix;
  const step = (1 - MATRIX_MARGIN) / size;
  const byPlace = new Map(cells.map((cell) => [cell[0] * size + cell[1], cell]));
  const [topFrom, topTo, , , most] = cells.reduce((top, cell) => (cell[4] > top[4] ? cell : top));
  const isRinged = size > 64 && cells.filter((cell) => cell[4] === most).length <= 2;
  const describe = ({x, y}) => {
    const [from, to] = [y, x].map((share) => Math.floor((share - MATRIX_MARGIN) / step));
    if (Math.min(from, to) < 0 || Math.max(from, to) >= size) return undefined;
    const cell = byPlace.get(from * size + to);
    return [`From ${rowName(from, ranksPerRow)} to ${rowName(to, ranksPerRow)}`,
            cell ? `${bytes(cell[2])} in ${counted(cell[3], "message")}` : "No message",
            cell && ranksPerRow > 1 && `Its heaviest pair has ${bytes(cell[4])}.`];
  };

  keepDrawn(() => {
    drawMatrix(most);
    if (isRinged) ringCell(topFrom, topTo);
  });
  byId("matrix-note").textContent = `The strongest colour${isRinged ? ", in the ring," : ""} is ${bytes(most)}. ` +
    "Messages inside collectives count." +
    (ranksPerRow > 1 ? ` A row stands for ${ranksPerRow} ranks, and a cell has the colour of its heaviest pair.` : "");
  addTips(byId("matrix"), describe, {x: MATRIX_MARGIN + (topTo + 0.5) * step, y: MATRIX_MARGIN + (topFrom + 0.5) * step},
    {x: step, y: step});
}

function loadChart(link) {
  const [width, height] = [384, 22];
  const canvas = element("canvas");
  const step = shareOf(link.bin_seconds, duration);
  const uses = link.bytes_by_bin.map((amount, bin) =>
    shareOf(amount, Math.min(link.bin_seconds, duration - bin * link.bin_seconds) * link.bandwidth));
  const describe = ({x}) => x >= 0 && x < 1 &&
    [link.name, `${percent(uses[Math.floor(x / step)] ?? 0)} of its bandwidth at ${seconds(x * duration)}`];

  keepDrawn(() => {
    const context = contextOf(canvas, width, height);
    context.fillStyle = colour("computing");
    uses.forEach((use, bin) => context.rect(bin * step * width, height, step * width, -height * Math.min(use, 1)));
    context.fill();
  });
  canvas.tabIndex = 0;
  canvas.setAttribute("aria-label", `Use of ${link.name} over time`);
  addTips(canvas, describe, {x: Math.min((uses.indexOf(Math.max(...uses)) + 0.5) * step, 0.999), y: 0.5}, {x: step, y: 0});
  return canvas;
}

function showLinks() {
  showTable("links", report.links, [
    ["Link", (link) => link.name, true],
    ["Bandwidth", (link) => bytes(link.bandwidth) + "/s"],
    ["Busy", (link) => percent(shareOf(link.busy_seconds, duration))],
    ["On the critical path", (link) => timeOrDash(link.on_critical_path)],
    ["Use, from start to end", loadChart],
  ], "No link was used, or this network model has none.");
  if (report.links.length < report.link_count)
    byId("links-note").textContent = `The busiest ${report.links.length} of ${count(report.link_count)} links.`;
}

byId("matrix-section").hidden = report.matrix.cells.length === 0 || report.rank_count === 1;
if (!byId("matrix-section").hidden) showMatrix();
showLinks();
