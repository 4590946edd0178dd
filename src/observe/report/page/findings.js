// The headline, a failure, the findings and the efficiencies.
function showHeadline() {
  const ranks = counted(report.rank_count, "rank");
  const cut = report.cut_short;
  const basis = cut ? `, from ${count(cut.steps_run)} of ${count(cut.steps)} steps` : "";

  byId("headline").textContent = report.failure
    ? `The run failed after ${seconds(duration, 4)} on ${ranks}`
    : `Predicted time: ${seconds(report.simulated_seconds, 4)} on ${ranks}${basis}`;
  byId("command").append(element("code", "", report.command),
    report.platform === "default" ? " on the default platform" : ` on the platform ${report.platform}`);
  byId("date").dateTime = report.date;
  byId("date").textContent = new Date(report.date).toLocaleString("en-GB",
    {day: "numeric", month: "long", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short"});
  document.title = `${report.failure ? "Failed run" : "Orrery report"}: ${report.command}`;
}

function showFailure() {
  const [first, ...rest] = report.failure.lines;

  byId("failure").hidden = false;
  byId("failure").append(element("div", "",
    element("strong", "", first ?? "The job gave no reason."),
    rest.length > 0 && element("pre", "", rest.map((line) => line.replace(/^  /, "")).join("\n")),
    element("p", "", report.findings[0].text)));
}

function showFindings() {
  const causes = ["load_imbalance", "idle_ranks", "slow_link", "busy_link", "transfer", "serialisation",
                  "call_overhead", "file_access"];
  const findings = report.findings.filter((finding) => finding.kind !== "failure");

  for (const finding of findings)
    byId("findings").append(element("li", causes.includes(finding.kind) && "cause",
      element("strong", "", finding.title), element("p", "", finding.text)));
  if (findings.length === 0) byId("findings").append(element("li", "", "Nothing stands out."));
  byId("findings-section").hidden = Boolean(report.failure) && findings.length === 0;
}

function showEfficiencies() {
  for (const [key, title, meaning] of [
    ["parallel", "Parallel efficiency", "The product of the next three"],
    ["load_balance", "Load balance", "Average over longest computation"],
    ["serialisation", "Serialisation", "What is left when ranks take turns"],
    ["transfer", "Transfer", "Ideal network over this one"],
  ]) {
    const value = report.efficiency[key];
    byId("efficiencies").append(element("div", "",
      element("strong", "", percent(value)), element("span", "", title), bar(value), element("p", "note", meaning)));
  }
}

showHeadline();
if (report.failure) showFailure();
showFindings();
// They compare ranks that compute, over a whole run.
if (report.computing.total > 0 && report.rank_count > 1 && !report.failure?.was_stopped) showEfficiencies();
