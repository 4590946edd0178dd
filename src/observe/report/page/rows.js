// The timeline's data as rows of stretches. A row is a rank, one of its threads, or a group of ranks.
// A stretch is a "burst", a "call", several "fused", a "bin" of a group, or an "unfinished" call.
const timeline = report.timeline;
const rowOfLane = new Map();
const rows = timeline.rows ? rowsOfGroups() : rowsOfLanes();

function rowsOfGroups() {
  return timeline.rows.map((row, index) => ({
    index,
    name: rowName(index, timeline.ranks_per_row),
    stretches: row.computing.map((computing, bin) => ({
      type: "bin",
      start: bin * timeline.bin_seconds,
      end: Math.min((bin + 1) * timeline.bin_seconds, duration),
      shares: [computing / 100, row.waiting[bin] / 100, row.in_mpi[bin] / 100, 0],
    })),
  }));
}

function rowsOfLanes() {
  const made = [];
  const add = (lane, stretch) => {
    if (!rowOfLane.has(lane)) {
      const [rank, thread] = [lane % report.rank_count, Math.floor(lane / report.rank_count)];
      made.push({rank, thread, name: `rank ${rank}` + (thread ? `, thread ${thread}` : ""), stretches: []});
      rowOfLane.set(lane, made[made.length - 1]);
    }
    if (stretch) rowOfLane.get(lane).stretches.push(stretch);
  };

  for (let rank = 0; rank < report.rank_count; rank++) add(rank);
  for (const [lane, start, end, region] of timeline.bursts) add(lane, {type: "burst", start, end, region});
  for (const [lane, start, end, site, waited, late, kind, isLoop] of timeline.calls)
    add(lane, {type: "call", start, end, site, waited, late, kind, isLoop});
  for (const [lane, start, end, site, waited, late, kind, isLoop, region, calls, computing, waiting] of timeline.fused) {
    const shares = [computing / 1000, waiting / 1000, Math.max(1000 - computing - waiting, 0) / 1000, 0];
    add(lane, {type: "fused", start, end, site, waited, late, kind, isLoop, region, calls, shares});
  }
  // It must show though the job has ended at that very date.
  for (const [lane, start, site] of timeline.unfinished) add(lane, {type: "unfinished", start, end: Infinity, site});

  made.sort((a, b) => a.rank - b.rank || a.thread - b.thread);
  made.forEach((row, index) => {
    row.index = index;
    row.stretches.sort((a, b) => a.start - b.start || a.end - b.end);
  });
  return made;
}

// Undefined for a thread that is not drawn.
const rowFor = (lane) => (timeline.rows ? rows[Math.floor(lane % report.rank_count / timeline.ranks_per_row)] : rowOfLane.get(lane));
const laneName = (lane) => rowOfLane.get(lane)?.name ??
  (lane < report.rank_count ? `rank ${lane}` : `rank ${lane % report.rank_count}, thread ${Math.floor(lane / report.rank_count)}`);

const messages = timeline.messages
  .map(([from, to, sent, arrival, size, isInternal, kind, received]) =>
    ({from, to, sent, arrival, size, isInternal, kind, received, fromRow: rowFor(from), toRow: rowFor(to)}))
  .filter((message) => message.fromRow && message.toRow);

// Of the first stretch that ends after the date.
function indexAt(row, date) {
  let [low, high] = [0, row.stretches.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row.stretches[middle].end > date) high = middle;
    else low = middle + 1;
  }
  return low;
}

function stretchAt(row, date) {
  const stretch = row.stretches[indexAt(row, date)];
  return stretch?.start <= date ? stretch : undefined;
}

function eachStretch(row, start, end, visit) {
  for (let index = indexAt(row, start); row.stretches[index]?.start < end; index++) visit(row.stretches[index]);
}

const STATES = ["computing", "waiting", "in-mpi", "unfinished"];
const [COMPUTING, WAITING, IN_MPI, UNFINISHED] = STATES.keys();

// Gives its parts as (start, end, state, share of that time).
function eachPart(stretch, visit) {
  const {type, start, end} = stretch;

  if (stretch.shares) return stretch.shares.forEach((share, state) => share > 0 && visit(start, end, state, share));
  if (type !== "call") return visit(start, end, type === "burst" ? COMPUTING : UNFINISHED, 1);
  const endOfWait = Math.min(start + stretch.waited, end);
  visit(start, endOfWait, WAITING, 1);
  visit(endOfWait, end, IN_MPI, 1);
}
