// The zoomable timeline: every call if the report has them, and else shares of time in bins.
const timeline = report.timeline;
const sheet = byId("timeline");
const LABEL_WIDTH = timeline.ranks_per_row > 1 ? 130 : 64;
const AXIS_HEIGHT = 20;
const MOST_ARROWS = 1500;
const NARROWEST_VIEW = 1e-9;
const rowHeight = Math.max(2, Math.min(22, Math.floor(512 / timeline.rows.length)));
const view = {start: 0, span: duration || 1};

const plotWidth = () => sheet.clientWidth - LABEL_WIDTH;
const xOf = (date) => LABEL_WIDTH + (date - view.start) / view.span * view.width;
const dateAt = (x) => view.start + (x - LABEL_WIDTH) / plotWidth() * view.span;
const topOf = (rank) => AXIS_HEIGHT + Math.floor(rank / timeline.ranks_per_row) * rowHeight;
const middleOf = (rank) => topOf(rank) + rowHeight / 2;
const isInView = (start, end) => end >= view.start && start <= view.start + view.span;

// Gives each stretch of time as (row, start, end, share of computing, of waiting, and in MPI).
function eachStretch(visit) {
  if (timeline.calls) {
    for (const [rank, start, end] of timeline.bursts) visit(rank, start, end, 1, 0, 0);
    for (const [rank, start, end, , waited] of timeline.calls) {
      visit(rank, start, start + waited, 0, 1, 0);
      visit(rank, start + waited, end, 0, 0, 1);
    }
    return;
  }
  timeline.rows.forEach((row, number) => {
    for (let bin = 0; bin * timeline.bin_seconds < duration; bin++) {
      const [computing, waiting, inMpi] = [row.computing, row.waiting, row.in_mpi].map((list) => (list[bin] || 0) / 100);
      const start = bin * timeline.bin_seconds;
      visit(number, start, Math.min(start + timeline.bin_seconds, duration), computing, waiting, inMpi);
    }
  });
}

// Each pixel blends what it covers, so that short calls count for as much as they last.
function drawRows(context) {
  const width = Math.max(1, Math.floor(view.width));
  const image = new ImageData(width, timeline.rows.length);
  const shares = new Float32Array(3 * width * timeline.rows.length);
  const tints = ["computing", "waiting", "in-mpi"].map(
    (name) => [1, 3, 5].map((place) => parseInt(colours[name].slice(place, place + 2), 16)));

  eachStretch((row, start, end, computing, waiting, inMpi) => {
    const left = Math.max(xOf(start) - LABEL_WIDTH, 0);
    const right = Math.min(xOf(end) - LABEL_WIDTH, width);
    for (let x = Math.floor(left); x < right; x++) {
      const cover = Math.min(right, x + 1) - Math.max(left, x);
      const place = 3 * (row * width + x);
      shares[place] += cover * computing;
      shares[place + 1] += cover * waiting;
      shares[place + 2] += cover * inMpi;
    }
  });
  for (let pixel = 0; 3 * pixel < shares.length; pixel++) {
    for (let channel = 0; channel < 3; channel++) {
      let value = 255;
      for (let kind = 0; kind < 3; kind++) value -= shares[3 * pixel + kind] * (255 - tints[kind][channel]);
      image.data[4 * pixel + channel] = value;
    }
    image.data[4 * pixel + 3] = 255;
  }

  const strip = Object.assign(element("canvas"), {width, height: image.height});
  strip.getContext("2d").putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(strip, LABEL_WIDTH, AXIS_HEIGHT, width, image.height * rowHeight);
  context.fillStyle = "#fff";
  for (let row = 1; rowHeight > 5 && row < image.height; row++)
    context.fillRect(LABEL_WIDTH, AXIS_HEIGHT + row * rowHeight - 1, width, 1);
}

// Returns what the reader should know of the arrows.
function drawMessages(context) {
  const showsInternal = byId("show-internal").checked;
  const visible = timeline.messages.filter(
    ([, , sent, arrival, , isInternal]) => isInView(sent, arrival) && (showsInternal || !isInternal));

  if (visible.length > MOST_ARROWS) return "Zoom in to see messages.";
  context.beginPath();
  for (const [from, to, sent, arrival] of visible) {
    context.moveTo(xOf(sent), middleOf(from));
    context.lineTo(xOf(arrival), middleOf(to));
    context.rect(xOf(arrival) - 1, middleOf(to) - 1, 2, 2);
  }
  context.strokeStyle = colours.ink + "90";
  context.lineWidth = 0.8;
  context.stroke();
  if (timeline.messages.length === timeline.message_count) return "";
  return `A sample of ${count(timeline.messages.length)} of the ${count(timeline.message_count)} messages is kept.`;
}

function drawPath(context) {
  const segments = report.critical_path.segments.filter(([, start, end]) => isInView(start, end));

  context.beginPath();
  for (const [rank, start, end, isNetwork] of segments) {
    // Where there are many, the lines from rank to rank would hide all else.
    if (segments.length > MOST_ARROWS / 4) context.moveTo(xOf(start), middleOf(rank));
    else if (!isNetwork || start <= view.start) context.lineTo(xOf(start), middleOf(rank));
    context.lineTo(xOf(end), middleOf(rank));
  }
  context.strokeStyle = "#b0124a";
  context.lineWidth = 2;
  context.stroke();
}

function drawScales(context) {
  const rough = view.span * 110 / view.width;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough);

  context.clearRect(0, 0, LABEL_WIDTH, sheet.height);
  context.fillStyle = colours.faint;
  for (let tick = Math.ceil(view.start / step); tick * step < view.start + view.span; tick++) {
    context.fillRect(xOf(tick * step), 6, 1, AXIS_HEIGHT - 6);
    context.fillText(seconds(tick * step, 12), xOf(tick * step) + 4, 14);
  }
  context.textBaseline = "top";
  for (let row = 0; row < timeline.rows.length; row += Math.ceil(16 / rowHeight))
    context.fillText(rowName(row, timeline.ranks_per_row), 0, AXIS_HEIGHT + row * rowHeight + Math.max(rowHeight / 2 - 6, 0));
}

function drawTimeline() {
  const context = contextOf(sheet, sheet.clientWidth, AXIS_HEIGHT + timeline.rows.length * rowHeight);

  view.width = plotWidth();
  drawRows(context);
  const ofMessages = byId("show-messages").checked ? drawMessages(context) : "";
  if (byId("show-path").checked) drawPath(context);
  drawScales(context);
  byId("view").textContent = `From ${seconds(view.start, 6)} to ${seconds(view.start + view.span, 6)}.`;
  byId("timeline-note").textContent =
    (timeline.calls ? "" : `Times are summed in bins of ${seconds(timeline.bin_seconds)}. `) + ofMessages;
}

function setView(start, span) {
  view.span = Math.min(Math.max(span, NARROWEST_VIEW), duration || 1);
  view.start = Math.max(0, Math.min(start, duration - view.span));
  drawTimeline();
}

function zoom(factor, fixed = view.start + view.span / 2) {
  setView(fixed - (fixed - view.start) / factor, view.span / factor);
}

function describePoint(x, y) {
  const row = Math.floor((y - AXIS_HEIGHT) / rowHeight);
  const date = dateAt(x);
  const holds = ([rank, start, end]) => rank === row && start <= date && date < end;

  if (x < LABEL_WIDTH || !timeline.rows[row]) return "";
  const title = `${rowName(row, timeline.ranks_per_row)} at ${seconds(date, 6)}\n`;
  if (!timeline.calls) {
    const share = (name) => timeline.rows[row][name][Math.floor(date / timeline.bin_seconds)] || 0;
    return title + `${share("computing")}% computing, ${share("waiting")}% waiting, ${share("in_mpi")}% other MPI`;
  }
  const burst = timeline.bursts.find(holds);
  if (burst) return title + `Computes for ${seconds(burst[2] - burst[1])}, from ${report.regions[burst[3]].place}`;
  const call = timeline.calls.find(holds);
  const site = call && report.call_sites[call[3]];
  return call && title + `${site.name} at ${site.place}: ${seconds(call[2] - call[1])}, of which ${seconds(call[4])} waiting`;
}

function listenToReader() {
  const keys = {
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(0.5),
    ArrowLeft: () => setView(view.start - view.span / 4, view.span),
    ArrowRight: () => setView(view.start + view.span / 4, view.span),
  };

  byId("zoom-in").addEventListener("click", keys["+"]);
  byId("zoom-out").addEventListener("click", keys["-"]);
  byId("zoom-all").addEventListener("click", () => setView(0, duration));
  for (const id of ["show-messages", "show-internal", "show-path"]) byId(id).addEventListener("change", drawTimeline);
  window.addEventListener("resize", drawTimeline);
  sheet.addEventListener("keydown", (event) => keys[event.key]?.());
  sheet.addEventListener("dblclick", (event) => zoom(4, dateAt(event.offsetX)));
  sheet.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.4 : 1 / 1.4, dateAt(event.offsetX));
  }, {passive: false});
  sheet.addEventListener("pointermove", (event) => {
    if (event.buttons === 1) setView(view.start - event.movementX / plotWidth() * view.span, view.span);
  });
  addTip(sheet, describePoint);
}

listenToReader();
drawTimeline();
