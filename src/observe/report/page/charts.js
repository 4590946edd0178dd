// The communication matrix, and the use of links.
function showMatrix() {
  const {size, cells, ranks_per_row: ranksPerRow} = report.matrix;
  const canvas = byId("matrix");
  const margin = 22;
  const side = canvas.clientWidth;
  const step = (side - margin) / size;
  const context = contextOf(canvas, side, side);
  const most = cells.reduce((largest, cell) => Math.max(largest, cell[2]), 1);
  const byPlace = new Map(cells.map((cell) => [cell[0] * size + cell[1], cell]));

  context.fillStyle = "#f6f8fa";
  context.fillRect(margin, margin, side, side);
  for (const [from, to, sent] of cells) {
    context.fillStyle = `hsl(207 65% ${85 - 62 * Math.sqrt(sent / most)}%)`;
    context.fillRect(margin + to * step, margin + from * step, step, step);
  }
  context.fillStyle = colours.faint;
  context.fillText(`Receiver, 0 to ${report.rank_count - 1} →`, margin, 14);
  context.rotate(-Math.PI / 2);
  context.textAlign = "right";
  context.fillText("← Sender", -margin, 14);

  byId("matrix-note").textContent = `The darkest cell is ${bytes(most)}. Collectives' messages count.` +
    (ranksPerRow > 1 ? ` A row stands for ${ranksPerRow} ranks.` : "");
  addTip(canvas, (x, y) => {
    const [from, to] = [y, x].map((point) => Math.floor((point * side / canvas.clientWidth - margin) / step));
    const cell = from >= 0 && to >= 0 && to < size && byPlace.get(from * size + to);
    return cell && `${rowName(from, ranksPerRow)} to ${rowName(to, ranksPerRow)}\n` +
      `${bytes(cell[2])} in ${count(cell[3])} messages`;
  });
}

function loadChart(link) {
  const [width, height] = [256, 22];
  const canvas = element("canvas");
  const context = contextOf(canvas, width, height);
  const step = shareOf(link.bin_seconds, duration) * width;
  const useAt = (bin) => shareOf(link.bytes_by_bin[bin] || 0, link.bin_seconds * link.bandwidth);

  context.fillStyle = "#f6f8fa";
  context.fillRect(0, 0, width, height);
  context.fillStyle = colours.computing;
  context.beginPath();
  link.bytes_by_bin.forEach((_, bin) => context.rect(bin * step, height, step, -height * Math.min(useAt(bin), 1)));
  context.fill();
  addTip(canvas, (x) => `${percent(useAt(Math.floor(x / step)))} of its bandwidth at ${seconds(x / width * duration)}`);
  return canvas;
}

function showLinks() {
  showTable("links", report.links, [
    ["Link", (link) => link.name, true],
    ["Bandwidth", (link) => bytes(link.bandwidth) + "/s"],
    ["Busy", (link) => percent(shareOf(link.busy_seconds, duration))],
    ["Use, from start to end", loadChart],
  ], "No link was used, or this network model has none.");
  if (report.links.length < report.link_count)
    byId("links-note").textContent = `The busiest ${report.links.length} of ${count(report.link_count)} links.`;
}

showMatrix();
showLinks();
