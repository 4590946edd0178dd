// The one tooltip. Its source gives {x, y, lines} in the window's pixels, or nothing.
const tip = byId("tip");
let tipSource = null;

function refreshTip() {
  const [gap, margin] = [16, 6];
  const {clientWidth: width, clientHeight: height} = document.documentElement;
  const note = tipSource?.();

  tip.hidden = !note?.lines || note.y < 0 || note.y > height;
  if (tip.hidden) return;
  tip.replaceChildren(...note.lines.filter(Boolean).map((line) => element("p", "", line)));
  tip.style.left = 0;
  const left = note.x + gap + tip.offsetWidth <= width - margin ? note.x + gap : note.x - gap - tip.offsetWidth;
  const top = note.y + gap + tip.offsetHeight <= height - margin ? note.y + gap : note.y - gap - tip.offsetHeight;
  tip.style.left = clamp(left, margin, width - margin - tip.offsetWidth) + "px";
  tip.style.top = clamp(top, margin, height - margin - tip.offsetHeight) + "px";
}

function setTip(source) {
  tipSource = source;
  refreshTip();
}

// Where an event is in the canvas, as things now stand.
function pointIn(canvas, {clientX, clientY}) {
  const box = canvas.getBoundingClientRect();
  return {x: clientX - box.left, y: clientY - box.top};
}

const holdsPoint = (canvas, {x, y}) => x >= 0 && y >= 0 && x < canvas.clientWidth && y < canvas.clientHeight;

function noteAt(canvas, {x, y}, lines) {
  const box = canvas.getBoundingClientRect();
  return {x: box.left + x, y: box.top + y, lines};
}

// For a chart. Its points are shares of its width and height, and the arrow keys move by `step`.
function addTips(canvas, describe, start, step) {
  const moves = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
  const shareAt = ({x, y}) => ({x: x / canvas.clientWidth, y: y / canvas.clientHeight});
  let spot = start;
  const atSpot = () => noteAt(canvas, {x: spot.x * canvas.clientWidth, y: spot.y * canvas.clientHeight}, describe(spot));

  canvas.addEventListener("pointermove", (event) => event.pointerType === "mouse" && setTip(() => {
    const point = pointIn(canvas, event);
    return holdsPoint(canvas, point) && noteAt(canvas, point, describe(shareAt(point)));
  }));
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && setTip(null));
  canvas.addEventListener("click", (event) => {
    spot = shareAt(pointIn(canvas, event));
    setTip(atSpot);
  });
  canvas.addEventListener("focus", () => canvas.matches(":focus-visible") && setTip(atSpot));
  canvas.addEventListener("blur", () => tipSource === atSpot && setTip(null));
  canvas.addEventListener("keydown", (event) => {
    const move = moves[event.key];
    if (!move || (move[1] && !step.y)) return;
    event.preventDefault();
    const next = {x: spot.x + move[0] * step.x, y: spot.y + move[1] * step.y};
    if (describe(next)) spot = next;
    setTip(atSpot);
  });
}

window.addEventListener("scroll", refreshTip, {capture: true, passive: true});
window.addEventListener("resize", refreshTip);
window.addEventListener("keydown", (event) => event.key === "Escape" && setTip(null));
window.addEventListener("pointerdown", (event) => event.target.closest("canvas, .controls") || setTip(null));
