// The tables.
const ROWS_AT_FIRST = 10;
const ROWS_AT_ONCE = 500;

// A column is [title, function that gives a row's cell, whether that is text].
function showTable(id, rows, columns, whenEmpty = "None.") {
  if (rows.length === 0) return byId(id).append(element("p", "note", whenEmpty));

  const head = element("tr", "", ...columns.map(([title, , isText]) => element("th", isText && "text", title)));
  const body = element("tbody");
  const more = element("button");
  const showMore = (number) => {
    for (const row of rows.slice(body.children.length, body.children.length + number))
      body.append(element("tr", "", ...columns.map(([, cell, isText]) => element("td", isText && "text", cell(row)))));
    more.textContent = `Show more (${count(rows.length - body.children.length)} left)`;
    more.hidden = body.children.length === rows.length;
  };
  more.addEventListener("click", () => showMore(ROWS_AT_ONCE));
  showMore(ROWS_AT_FIRST);
  byId(id).append(element("div", "table", element("table", "", element("thead", "", head), body)), more);
  keepDrawn(() => {
    const table = byId(id).firstChild;
    table.tabIndex = table.scrollWidth > table.clientWidth ? 0 : -1;
  });
}

const timeOrDash = (value) => (value > 0 ? seconds(value) : "–");
const bytesOrDash = (value) => (value > 0 ? bytes(value) : "–");

// A column that is left out if no row has anything in it.
const columnIfAny = (rows, title, key, show) => (rows.some((row) => row[key] > 0) ? [[title, (row) => show(row[key])]] : []);

function rankButton(rank) {
  const button = element("button", "link", String(rank));
  button.title = `Show rank ${rank} in the timeline`;
  button.addEventListener("click", () => goToRank(rank));
  return duration > 0 ? button : String(rank);
}

function showPath() {
  const kinds = {computing: "Computation", network: "Messages", in_call: "Inside the call"};

  showTable("path", report.critical_path.lines, [
    ["Where", (line) => line.place, true],
    ["Function", (line) => line.function, true],
    ["What", (line) => kinds[line.kind], true],
    ["Time", (line) => seconds(line.seconds)],
    ["Share", (line) => percent(shareOf(line.seconds, duration))],
    ["", (line) => bar(shareOf(line.seconds, duration))],
  ], "Nothing takes any time.");
}

const waitOf = (row) => row.late_sender + row.late_receiver + row.collective_wait + row.window_wait + row.polling;
const siteColumns = [["Call", (site) => site.name, true], ["Where", (site) => site.place, true]];
const tallyColumns = (rows) => [
  ["Calls", (row) => count(row.calls)],
  ["Time in MPI", (row) => timeOrDash(row.mpi_seconds)],
  ["Share", (row) => percent(shareOf(row.mpi_seconds, row.elapsed ?? report.thread_seconds))],
  ...columnIfAny(rows, "Sent", "bytes_sent", bytesOrDash),
  ...columnIfAny(rows, "Received", "bytes_received", bytesOrDash),
  ...columnIfAny(rows, "Written", "bytes_written", bytesOrDash),
  ...columnIfAny(rows, "Read", "bytes_read", bytesOrDash),
];

function showCalls() {
  const waiting = report.call_sites.filter((site) => waitOf(site) > 0).sort((a, b) => waitOf(b) - waitOf(a));

  showTable("waits", waiting, [
    ...siteColumns,
    ...columnIfAny(waiting, "Late sender", "late_sender", timeOrDash),
    ...columnIfAny(waiting, "Late receiver", "late_receiver", timeOrDash),
    ...columnIfAny(waiting, "At a collective", "collective_wait", timeOrDash),
    ...columnIfAny(waiting, "On a window", "window_wait", timeOrDash),
    ...columnIfAny(waiting, "Polling", "polling", timeOrDash),
    ["Share", (site) => percent(shareOf(waitOf(site), report.thread_seconds))],
    ["", (site) => bar(shareOf(waitOf(site), report.thread_seconds), "waiting")],
  ], report.failure?.was_stopped ? "No call that returned has waited." : "No call waits for another rank.");
  showTable("functions", report.functions, [["Function", (row) => row.name, true], ...tallyColumns(report.functions)]);
  showTable("sites", report.call_sites, [...siteColumns, ...tallyColumns(report.call_sites)]);
}

function showPairs() {
  const pairs = report.heaviest_pairs;

  showTable("pairs", pairs, [
    ["Sender", (pair) => rankButton(pair.from), true],
    ["Receiver", (pair) => rankButton(pair.to), true],
    ["Bytes", (pair) => bytes(pair.bytes)],
    ["Messages", (pair) => count(pair.messages)],
    ["", (pair) => bar(shareOf(pair.bytes, pairs[0].bytes))],
  ], report.total.bytes_sent > 0 ? "No message was received." : "No message was sent.");
  if (report.pair_error_bytes > 0)
    byId("pairs-note").textContent =
      `There were too many pairs to count them all. Any may have sent up to ${bytes(report.pair_error_bytes)} more.`;
}

function showThreads() {
  byId("threads-section").hidden = report.threads.length === 0;
  showTable("threads", report.threads, [
    ["Rank", (thread) => rankButton(thread.rank), true],
    ["Thread", (thread) => String(thread.thread || "main"), true],
    ["Elapsed", (thread) => seconds(thread.elapsed)],
    ["Computing", (thread) => timeOrDash(thread.computing)],
    ["Waiting for threads", (thread) => timeOrDash(thread.thread_wait)],
    ...tallyColumns(report.threads),
  ]);
}

function showComputation() {
  showTable("regions", report.regions.filter((region) => region.seconds.total > 0), [
    ["Code", (region) => region.place, true],
    ["Function", (region) => region.function, true],
    ...(report.regions.some((region) => region.hottest)
      ? [["Mostly in", ({hottest}) => hottest && `${hottest.function}, ${hottest.place}`, true]] : []),
    ["Visits", (region) => count(region.visits)],
    ["Average rank", (region) => seconds(region.seconds.average)],
    ["Longest", (region) => `${seconds(region.seconds.maximum)} (rank ${region.seconds.rank_of_maximum})`],
    ["On the critical path", (region) => timeOrDash(region.on_critical_path)],
  ], "No rank computes.");

  const ranks = report.ranks.map((rank, number) => ({...rank, number})).sort((a, b) => b.computing - a.computing);
  showTable("ranks", ranks, [
    ["Rank, busiest first", (rank) => rankButton(rank.number), true],
    ["Host", (rank) => rank.host, true],
    ["Elapsed", (rank) => seconds(rank.elapsed)],
    ["Computing", (rank) => seconds(rank.computing)],
    ...tallyColumns(ranks),
  ], `Too many to list. They compute for ${seconds(report.computing.minimum)} to ${seconds(report.computing.maximum)}.`);
}

function showProfile() {
  const {samples, functions} = report.computation;
  const step = report.likely_step;
  const hint = step ? ` The likely step is ${step.name}: try -steps '${step.name}:${step.calls}'.` : "";

  byId("profile-note").textContent = (samples > 0 ? `Over all ranks, from ${counted(samples, "sample")}.` : "") + hint;
  showTable("profile", functions, [
    ["Function", (row) => row.name, true],
    ["", (row) => [row.inlined && "inlined", row.calls_mpi && "calls MPI"].filter(Boolean).join(", "), true],
    ["With what it calls", (row) => seconds(row.seconds)],
    ["Its own code", (row) => seconds(row.own_seconds)],
    ["Share", (row) => percent(row.share)],
    ["", (row) => bar(row.share)],
  ], "No measured computation was seen.");
}

showPath();
showCalls();
showComputation();
showProfile();
showPairs();
showThreads();
