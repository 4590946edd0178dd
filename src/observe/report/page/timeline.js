// Moves through the timeline by mouse, touch and keys.
const NARROWEST_VIEW = extent * 1e-9;
const DRAG_DISTANCE = 5;

// What the tooltip is about: the mouse's place, or else the cursor, which taps and keys move.
let mouse = null;
let cursor = {row: rows[0], date: 0};

function distanceToArrow({x, y}, message) {
  const [fromX, fromY, toX, toY] = endsOf(message);
  const [wide, high] = [toX - fromX, toY - fromY];
  const along = clamp(((x - fromX) * wide + (y - fromY) * high) / (wide * wide + high * high || 1), 0, 1);
  return Math.hypot(fromX + along * wide - x, fromY + along * high - y);
}

function choiceAt(point, reach) {
  if (!holdsPoint(sheet, point) || point.x < view.left || point.y < AXIS_HEIGHT) return undefined;

  const row = rows[indexOfRowAt(point.y)];
  const choice = {row, date: dateAt(point.x)};
  for (const message of arrows) {
    const distance = distanceToArrow(point, message);
    if (distance < reach) [choice.message, reach] = [message, distance];
  }
  return row && choice;
}

function currentChoice() {
  const choice = tipSource !== timelineNote ? undefined : mouse ? choiceAt(pointIn(sheet, mouse), 2.5) : cursor;
  return choice && {stretch: stretchAt(choice.row, choice.date), ...choice};
}

function timelineNote() {
  const {row, date, stretch, message} = currentChoice() ?? {};

  if (!row || !isRowInView(row) || !isInView(date, date)) return undefined;
  const lines = message ? tellMessage(message) : stretch ? tellStretch(row, stretch)
    : [capitalised(row.name), `Not running at ${dateText(date)}`];
  return noteAt(sheet, mouse ? pointIn(sheet, mouse) : {x: xOf(date), y: middleOf(row)}, lines);
}

function showChoice() {
  setTip(timelineNote);
  markChoice(currentChoice());
}

function setView({start = view.start, span = view.span, firstRow = view.firstRow, rowCount = view.rowCount}) {
  measureSheet();
  view.span = clamp(span, NARROWEST_VIEW, extent);
  view.start = clamp(start, 0, extent - view.span);
  view.rowCount = clamp(Math.round(rowCount), Math.floor(view.height / TALLEST_ROW), rows.length);
  view.firstRow = clamp(Math.round(firstRow), 0, rows.length - view.rowCount);
  byId("row-controls").hidden = rows.length <= view.height / TALLEST_ROW;
  // A finger scrolls the page, unless there are rows to scroll.
  sheet.style.touchAction = view.rowCount < rows.length ? "none" : "pan-y";
  drawTimeline(currentChoice);
  refreshTip();
}

const focusDate = () => (currentChoice() && !mouse && isInView(cursor.date, cursor.date) ? cursor.date : view.start + view.span / 2);
const focusRow = () => (currentChoice() && !mouse && isRowInView(cursor.row) ? cursor.row.index + 0.5 : view.firstRow + view.rowCount / 2);
const showAll = () => setView({start: 0, span: extent, firstRow: 0, rowCount: rows.length});

function zoomTime(factor, fixed = focusDate()) {
  const span = clamp(view.span / factor, NARROWEST_VIEW, extent);
  setView({start: fixed - (fixed - view.start) * span / view.span, span});
}

function zoomRows(factor, fixed = focusRow()) {
  const rowCount = clamp(view.rowCount / factor, Math.floor(view.height / TALLEST_ROW), rows.length);
  setView({firstRow: fixed - (fixed - view.firstRow) * rowCount / view.rowCount, rowCount});
}

function moveCursor(row, date, change = {}) {
  [mouse, cursor, tipSource] = [null, {row, date}, timelineNote];
  if (!isInView(date, date)) change = {start: date - view.span / 2, ...change};
  if (!isRowInView(row)) change = {firstRow: row.index - view.rowCount / 2, ...change};
  if (Object.keys(change).length > 0) setView(change);
  else showChoice();
}

const middleOfStretch = ({start, end}) => (start + Math.min(end, extent)) / 2;

function stepInTime(direction) {
  const {row, date} = cursor;
  const isBetween = direction > 0 && !stretchAt(row, date);
  const next = row.stretches[indexAt(row, date) + (isBetween ? 0 : direction)];

  moveCursor(row, next ? middleOfStretch(next) : date);
}

const stepInRows = (step) => moveCursor(rows[clamp(cursor.row.index + step, 0, rows.length - 1)], cursor.date);

function goToAwaited() {
  const stretch = stretchAt(cursor.row, cursor.date);
  const late = stretch && awaitedRow(cursor.row, stretch);

  if (!late) return;
  const [from, until] = waitOfStretch(stretch);
  const cause = mainActivity(late, from, until)?.stretch ?? stretch;
  moveCursor(late, (Math.max(cause.start, from) + Math.min(cause.end, until)) / 2);
}

function focusSheet() {
  sheet.focus({preventScroll: true});
  sheet.scrollIntoView({block: "nearest"});
}

function goToRank(rank) {
  const rowCount = Math.floor(view.height / TALLEST_ROW);
  const row = rowFor(rank);

  focusSheet();
  moveCursor(row, view.start + view.span / 2, {firstRow: row.index - Math.floor(rowCount / 2), rowCount});
}

// Each row has every call for a while from that date, or from twice that.
function goToExcerpt() {
  const row = isRowInView(cursor.row) ? cursor.row : rows[view.firstRow];
  const isSingle = (stretch) => stretch && stretch.type !== "fused" && stretch.type !== "unfinished";
  const first = row.stretches.findIndex((stretch) => stretch.start >= timeline.first_excerpt && isSingle(stretch));
  let last = first;

  if (first < 0) return setView({start: timeline.first_excerpt, span: extent / 100});
  while (isSingle(row.stretches[last + 1]) && last < first + 40) last++;

  const {start} = row.stretches[first];
  const rowCount = Math.min(view.rowCount, Math.floor(view.height / 8));
  focusSheet();
  moveCursor(row, middleOfStretch(row.stretches[first]),
    {start, span: row.stretches[last].end - start, firstRow: row.index - rowCount / 2, rowCount});
}

function listenToKeys() {
  const keys = {
    "+": () => zoomTime(2),
    "=": () => zoomTime(2),
    "-": () => zoomTime(0.5),
    "]": () => zoomRows(2),
    "[": () => zoomRows(0.5),
    ArrowLeft: () => stepInTime(-1),
    ArrowRight: () => stepInTime(1),
    ArrowUp: () => stepInRows(-1),
    ArrowDown: () => stepInRows(1),
    PageUp: () => stepInRows(-view.rowCount),
    PageDown: () => stepInRows(view.rowCount),
    Enter: goToAwaited,
    Home: showAll,
    Escape: () => markChoice(undefined),
  };

  sheet.addEventListener("keydown", (event) => {
    // AltGr, which some keyboards need for brackets, comes as Ctrl and Alt together.
    if (!keys[event.key] || event.metaKey || event.ctrlKey !== event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  sheet.addEventListener("focus", () => {
    if (!sheet.matches(":focus-visible")) return;
    moveCursor(isRowInView(cursor.row) ? cursor.row : rows[view.firstRow], clamp(cursor.date, view.start, view.start + view.span));
  });
  sheet.addEventListener("blur", (event) => {
    if (tipSource === timelineNote && !event.relatedTarget?.closest(".controls")) setTip(null);
    markChoice(currentChoice());
  });
}

// The fingers or the mouse that are down, and the view when their number last changed.
const grip = {points: new Map(), hasMoved: false};

function spreadOfGrip() {
  const [first, second = first] = grip.points.values();
  const apart = (a, b) => Math.max(Math.abs(a - b), 40);
  return {x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, wide: apart(first.x, second.x), high: apart(first.y, second.y)};
}

function takeGrip() {
  if (grip.points.size > 0) Object.assign(grip, {spread: spreadOfGrip(), view: {...view}});
}

// What was under the fingers stays under them.
function followGrip() {
  const [then, now, from] = [grip.spread, spreadOfGrip(), grip.view];

  grip.hasMoved ||= grip.points.size > 1 || Math.hypot(now.x - then.x, now.y - then.y) > DRAG_DISTANCE;
  if (!grip.hasMoved) return;
  const span = from.span * then.wide / now.wide;
  const rowCount = clamp(from.rowCount * then.high / now.high, Math.floor(view.height / TALLEST_ROW), rows.length);
  setView({
    span,
    rowCount,
    start: from.start + ((then.x - view.left) * from.span - (now.x - view.left) * span) / view.width,
    firstRow: from.firstRow + ((then.y - AXIS_HEIGHT) * from.rowCount - (now.y - AXIS_HEIGHT) * rowCount) / view.height,
  });
}

function letGo(event) {
  if (!grip.points.delete(event.pointerId)) return;
  takeGrip();

  const isTap = !grip.hasMoved && event.type === "pointerup";
  const choice = isTap && choiceAt(pointIn(sheet, event), event.pointerType === "mouse" ? 2.5 : 5);
  if (!choice) return;
  [mouse, cursor] = [null, choice];
  showChoice();
}

function listenToPointers() {
  sheet.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    if (grip.points.size === 0) grip.hasMoved = false;
    sheet.setPointerCapture(event.pointerId);
    grip.points.set(event.pointerId, pointIn(sheet, event));
    takeGrip();
  });
  sheet.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse") mouse = event;
    if (grip.points.has(event.pointerId)) {
      grip.points.set(event.pointerId, pointIn(sheet, event));
      followGrip();
    } else if (mouse) {
      showChoice();
    }
  });
  sheet.addEventListener("pointerup", letGo);
  sheet.addEventListener("pointercancel", letGo);
  sheet.addEventListener("pointerleave", () => {
    if (!mouse) return;
    mouse = null;
    setTip(null);
    markChoice(undefined);
  });
  sheet.addEventListener("dblclick", (event) => zoomTime(4, dateAt(pointIn(sheet, event).x)));
  sheet.addEventListener("wheel", (event) => {
    const {x, y} = pointIn(sheet, event);
    const factor = Math.exp(-clamp(event.deltaY, -40, 40) / 100);

    if (!event.ctrlKey && !event.altKey) return;
    event.preventDefault();
    if (event.altKey) zoomRows(factor, indexOfRowAt(y) + 0.5);
    else zoomTime(factor, dateAt(x));
  }, {passive: false});
}

function listenToControls() {
  const actions = {
    "zoom-in": () => zoomTime(2),
    "zoom-out": () => zoomTime(0.5),
    "rows-in": () => zoomRows(2),
    "rows-out": () => zoomRows(0.5),
    "zoom-all": showAll,
    excerpt: goToExcerpt,
  };

  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
  for (const id of ["show-messages", "show-internal", "show-path"]) byId(id).addEventListener("change", () => setView({}));
  byId("go-rank").max = report.rank_count - 1;
  byId("go").addEventListener("submit", (event) => {
    event.preventDefault();
    goToRank(byId("go-rank").valueAsNumber);
  });
  byId("go").hidden = report.rank_count === 1;
  byId("excerpt").hidden = !(timeline.fused?.length > 0);
  byId("unfinished-legend").hidden = !(timeline.unfinished?.length > 0);
  byId("show-messages").parentNode.hidden = messages.length === 0;
  byId("show-internal").parentNode.hidden = !messages.some((message) => message.isInternal);
}

byId("timeline-section").hidden = extent === 0;
if (extent > 0) {
  listenToKeys();
  listenToPointers();
  listenToControls();
  keepDrawn(() => setView({}));
}
