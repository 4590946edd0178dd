// The data, and how quantities are shown. Names only ever become text nodes.
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const duration = (report.failure ?? report.cut_short)?.analysed_seconds ?? report.simulated_seconds;
const colour = (name) => getComputedStyle(document.body).getPropertyValue("--" + name).trim();
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter((child) => child));
  return made;
}

function withUnit(value, units, digits) {
  const [size, name] = units.find(([size]) => value >= size) || units[units.length - 1];
  return `${Number((value / size).toPrecision(digits))} ${name}`;
}

const seconds = (value, digits = 3) =>
  value === 0 ? "0 s" : withUnit(value, [[1, "s"], [1e-3, "ms"], [1e-6, "µs"], [1e-9, "ns"]], digits);
const bytes = (value) => withUnit(value, [[1e12, "TB"], [1e9, "GB"], [1e6, "MB"], [1e3, "kB"], [1, "B"]], 3);
const count = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
const shareOf = (part, whole) => (whole > 0 ? part / whole : 0);
const percent = (share) => (100 * share).toFixed(1) + "%";

function rowName(row, ranksPerRow) {
  const first = row * ranksPerRow;
  const last = Math.min(first + ranksPerRow, report.rank_count) - 1;
  return first === last ? `rank ${first}` : `ranks ${first}–${last}`;
}

function bar(share, kind = "computing") {
  const filled = element("div", kind);
  filled.style.width = percent(Math.min(share, 1));
  return element("div", "bar", filled);
}

// Clears the canvas, and gives a context whose units are CSS pixels.
function contextOf(canvas, width, height) {
  const scale = window.devicePixelRatio || 1;
  canvas.width = width * scale;
  canvas.height = height * scale;
  const context = canvas.getContext("2d");
  context.scale(scale, scale);
  context.font = "12px system-ui, sans-serif";
  return context;
}

// Now, and whenever the size or the colours change.
function keepDrawn(draw) {
  window.addEventListener("resize", draw);
  window.matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  draw();
}
