// What the tooltip says of a stretch or a message: a title, and then lines.
// These two lists follow `enum activity` and `enum message_kind`.
const WAIT_KINDS = ["late sender", "late receiver", "late to a collective", "epoch or lock"];
const MESSAGE_KINDS = ["Message", "Message inside a collective", "One-sided transfer", "Partition", "Local copy",
                       "Signal about a window"];
const MOST_MESSAGES_TOLD = 3;

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const dateText = (date) => seconds(date, 7);

function siteName(site) {
  const {name, place, function: within} = report.call_sites[site];
  return `${name} at ${place}` + (within ? `, in ${within}` : "");
}

function regionName(region) {
  const {place, function: within, hottest} = report.regions[region];
  return place + (within ? `, in ${within}` : "") + (hottest ? ` (mostly ${hottest.function}, ${hottest.place})` : "");
}

// The row that the stretch's wait, or its longest, was for.
function awaitedRow(row, stretch) {
  const late = stretch.waited > 0 && rowOfLane.get(stretch.late);
  return late && late !== row ? late : undefined;
}

const waitOfStretch = ({type, start, end, waited}) => [start, type === "call" ? start + waited : end];

// What takes most of a row's time between two dates: {state, stretch, share}, or nothing.
function mainActivity(row, from, until) {
  const sums = new Map();
  let main;

  eachStretch(row, from, until, (stretch) => eachPart(stretch, (start, end, state, share) => {
    const overlap = (Math.min(end, until) - Math.max(start, from)) * share / (until - from);
    const key = state === COMPUTING ? `region ${stretch.region}` : `${state} ${stretch.site} ${state === WAITING && stretch.late}`;
    if (!(overlap > 0)) return;
    const sum = sums.get(key) ?? {state, stretch, share: 0};
    sum.share += overlap;
    sums.set(key, sum);
    if (!main || sum.share > main.share) main = sum;
  }));
  return main;
}

function activityText(row, {state, stretch, share}) {
  const was = share > 0.95 ? "was" : share > 0.5 ? "was mostly" : `spent ${Math.round(100 * share)}% of the time`;
  const call = stretch.site >= 0 ? ` in ${siteName(stretch.site)}` : "";

  if (state === COMPUTING) return `${was} computing` + (stretch.region >= 0 ? `: ${regionName(stretch.region)}` : "");
  if (state !== WAITING) return was + (call || " in MPI");
  const late = awaitedRow(row, stretch);
  return `${was} ${stretch.isLoop ? "polling" : "waiting"}${late ? ` for ${late.name}` : ""}${call}`;
}

// What the awaited row was doing, and the end of the chain if that too was waiting.
function tellCause(waiter, late, from, until) {
  const seen = new Set([waiter]);
  const lines = [];

  for (let row = late; row && !seen.has(row);) {
    const activity = mainActivity(row, from, until);
    if (!activity) break;
    const next = activity.state === WAITING ? awaitedRow(row, activity.stretch) : undefined;
    if (row === late) lines.push(`Meanwhile ${row.name} ${activityText(row, activity)}.`);
    else if (!next) lines.push(`The waits lead back to ${row.name}, which ${activityText(row, activity)}.`);
    seen.add(row);
    row = next;
  }
  return lines;
}

function tellWait(row, stretch, subject) {
  const late = awaitedRow(row, stretch);
  const kind = stretch.site < 0 ? "thread" : WAIT_KINDS[stretch.kind];
  const verb = stretch.isLoop ? "polls" : "waits";

  if (!(stretch.waited > 0)) return [];
  if (!late) return [`${subject} ${verb} for ${seconds(stretch.waited)}.`];
  return [`${subject} ${verb} ${seconds(stretch.waited)} for ${late.name} (${kind}).`,
          ...tellCause(row, late, ...waitOfStretch(stretch))];
}

function tellMessagesOf(row, {start, end, site}) {
  // One that leaves as a call ends may be the next call's.
  const canSend = /send|start|pready|put|accumulate/i.test(report.call_sites[site]?.name ?? "");
  const sends = ({fromRow, sent}) => fromRow === row && canSend && sent >= start && sent <= end;
  const receives = (message) => message.toRow === row && message.received > start && message.received <= end;
  const own = messages.filter((message) => !message.isInternal && (sends(message) || receives(message)));
  const lines = own.slice(0, MOST_MESSAGES_TOLD).map((message) =>
    `${bytes(message.size)} from ${laneName(message.from)} to ${laneName(message.to)}: ` +
    `sent at ${dateText(message.sent)}, arrives at ${dateText(message.arrival)}.`);

  return own.length > lines.length ? [...lines, `And ${counted(own.length - lines.length, "more message")}.`] : lines;
}

function tellShares({shares}) {
  const names = ["computing", "waiting", "in other MPI"];
  const parts = names.map((name, state) => shares[state] > 0 && `${Number((100 * shares[state]).toFixed(1))}% ${name}`);
  return parts.filter(Boolean).join(", ") || "Not running";
}

function tellStretch(row, stretch) {
  const {type, start, end, site, region} = stretch;
  const name = capitalised(row.name);
  const span = `${seconds(end - start)}, from ${dateText(start)}`;

  if (type === "burst") return [`${name} computes`, span, capitalised(regionName(region).replace(/^(?!the )/, "from "))];
  if (type === "unfinished") return [`${name}: ${siteName(site)}`, `It never returned. It was here from ${dateText(start)}.`];
  if (type === "bin") return [name, span, tellShares(stretch)];
  if (type === "call")
    return [site < 0 ? `${name} is blocked` : `${name}: ${siteName(site)}`, span,
            ...tellWait(row, stretch, "It"), ...tellMessagesOf(row, stretch)];
  return [`${name}: ${counted(stretch.calls, "call")} and the code between`, span, tellShares(stretch),
          region >= 0 && `Longest computation: ${regionName(region)}.`,
          site >= 0 && `Longest call: ${siteName(site)}.`, ...tellWait(row, stretch, site >= 0 ? "That" : "It").slice(0, 2)];
}

function tellMessage(message) {
  return [`${MESSAGE_KINDS[message.kind]} from ${laneName(message.from)} to ${laneName(message.to)}`,
          `${bytes(message.size)} in ${seconds(message.arrival - message.sent)}`,
          `Sent at ${dateText(message.sent)}, arrives at ${dateText(message.arrival)}` +
          (message.received > message.arrival ? `, received at ${dateText(message.received)}.` : ".")];
}
