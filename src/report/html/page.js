"use strict";

const byId = (id) => document.getElementById(id);

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function readRecords() {
  const data = { cases: [], solutions: [], audits: [] };
  for (const line of byId("data").textContent.trim().split("\n")) {
    const [kind, record] = JSON.parse(line);
    if (kind === "run") data.run = record;
    if (kind === "problem") data.cases = [];
    if (kind === "audit") data.audits.push(record);
    if (kind === "case") data.cases.push(record);
    if (kind === "solution") {
      data.solutions.push({ ...record, runs: new Map(record.runs), cases: data.cases, failures: new Map() });
    }
    if (kind === "failure") data.solutions.at(-1).failures.set(record.position, record);
  }
  return data;
}

const { run, solutions, audits } = readRecords();

function withShare(node, milliseconds, limit) {
  node.style.setProperty("--used", `${Math.min(100, (100 * milliseconds) / limit)}%`);
  return node;
}

function section(title, ...content) {
  return element("div", "", element("h3", "", title), ...content);
}

function openDetail(...content) {
  byId("detail").lastElementChild.replaceChildren(...content.filter(Boolean));
  byId("detail").showModal();
}

function pictureSection({ png, caption, legend }) {
  const image = element("img", "");
  image.src = `data:image/png;base64,${png}`;
  image.alt = caption;
  const entries = legend.flatMap(([label, rgb]) => {
    const swatch = element("i", "swatch");
    swatch.style.background = `rgb(${rgb})`;
    return [swatch, label];
  });
  return section("picture", image, element("p", "", caption), element("p", "faint", ...entries));
}

function showCase(solution, position) {
  const { name, purpose, input, place, picture } = solution.cases[position];
  const [verdict, milliseconds, kib, isReused] = solution.runs.get(position);
  const failure = solution.failures.get(position);
  const used = `${milliseconds} ms of ${solution.limit} ms, ${(kib / 1024).toFixed(1)} MiB${isReused ? ", reused" : ""}`;
  const heading = [
    element("h2", "", element("span", `verdict ${verdict}`, verdict), ` on ${name}`),
    element("p", "faint", `${solution.row[1]} (${solution.conditions}): ${used}`),
    purpose && element("p", "", purpose),
  ];
  if (!failure) return openDetail(...heading);
  const diff = failure.diff.map(([side, line]) => element("div", side, line));
  const said = failure.conversation.map(({ speaker, text }) =>
    element("div", speaker, element("span", "faint", `${speaker.padEnd(10)} | `), text),
  );
  openDetail(
    ...heading,
    element("p", "", element("b", "", failure.message)),
    failure.cause && element("p", "", `Likely cause: ${failure.cause}`),
    element(
      "div",
      "blocks",
      diff.length && section("diff (- expected, + output)", element("pre", "", ...diff)),
      said.length && section("end of the conversation", element("pre", "conversation", ...said)),
      input !== undefined && section("input", element("pre", "", input)),
      picture && pictureSection(picture),
    ),
    place && section("input", place),
    failure.stderr && section("end of standard error", element("pre", "", failure.stderr)),
    section("repeat", element("pre", "command", failure.repeat)),
  );
}

function link(text, action) {
  const button = element("button", "link", text);
  button.onclick = action;
  return button;
}

function marks(solution) {
  const strip = element("div", "marks");
  solution.runs.forEach(([verdict, milliseconds], position) => {
    const mark = withShare(element("button", `mark ${verdict}`), milliseconds, solution.limit);
    mark.title = `${solution.cases[position].name}: ${verdict}, ${milliseconds} ms`;
    mark.onclick = () => showCase(solution, position);
    strip.append(mark);
  });
  return strip;
}

function groupTable({ groups }) {
  const row = (tag, cells) => element("tr", "", ...cells.map((text) => element(tag, "", text)));
  return element("table", "groups", row("th", run.groupHeadings), ...groups.map((cells) => row("td", cells)));
}

function solutionRow(solution) {
  const [verdict, name, passed, firstFailure, slowest, memory, ...more] = solution.row;
  const [first] = solution.failures.keys();
  const longest = [...solution.runs.values()].reduce((most, [, milliseconds]) => Math.max(most, milliseconds), 0);
  const showMessage = () => openDetail(element("h2", "", name), element("pre", "", solution.message));
  const showGroups = () => openDetail(element("h2", "", `${name}: ${more[0]}`), groupTable(solution));
  const cell = (...content) => element("td", "", ...content);
  return element(
    "tr",
    solution.failed || !solution.verdict ? "failed" : "",
    cell(element("span", `verdict ${solution.verdict}`, verdict)),
    cell(name),
    cell(passed),
    cell(solution.message ? link("see why", showMessage) : firstFailure && link(firstFailure, () => showCase(solution, first))),
    slowest ? cell(slowest, withShare(element("div", "gauge"), longest, solution.limit)) : cell(),
    cell(memory),
    ...more.map((text, at) => cell(at === 0 && solution.groups ? link(text, showGroups) : text)),
    cell(marks(solution)),
  );
}

document.title = `${run.problem}: hardcase report`;
byId("problem").textContent = run.problem;
byId("conclusion").textContent = run.conclusion + (run.stopped ? `. The run is incomplete: ${run.stopped}` : "");
for (const change of run.changes) byId("changes").append(element("li", "", change.join(": ")));
const skipped = run.remarks.passed_over.map(({ path, reason }) => `not judged: ${path}: ${reason}`);
for (const remark of [...skipped, ...run.remarks.notes]) byId("changes").append(element("li", "", remark));

const table = byId("solutions");
const mostCases = solutions.reduce((most, { cases }) => Math.max(most, cases.length), 1);
table.style.setProperty("--width", `${Math.max(3, Math.min(12, Math.floor(480 / mostCases)))}px`);
table.tHead.rows[0].append(...[...run.headings, "cases"].map((heading) => element("th", "", heading)));
for (const solution of solutions) table.tBodies[0].append(solutionRow(solution));

// The scale runs from nothing to twice the limit.
function marginRow({ name, is_too_slow, share, is_cut_off }) {
  const bar = element("div", `bar ${is_too_slow ? "TLE" : "AC"}`);
  bar.style.width = `${50 * Math.min(2, share)}%`;
  const track = element("div", "track", bar);
  return [element("span", "", name), track, element("span", "", `${is_cut_off ? "over " : ""}${Math.round(100 * share)}%`)];
}

function plot(margins) {
  const title = "slowest case against the time limit (the line): accepted solutions in green, too-slow ones in orange";
  return margins.length && section(title, element("div", "plot", ...margins.flatMap(marginRow)));
}

function plainTable([headings, ...rows]) {
  // A cell that starts with a verdict gets its colour.
  const colour = (cell) => (/^(AC|WA|TLE|MLE|OLE|RE|CE)( |$)/.test(cell) ? `verdict ${cell.split(" ")[0]}` : "");
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, colour(cell), cell)));
  return element("table", "groups", row("th", headings), ...rows.map((cells) => row("td", cells)));
}

const grade = (result) => element("span", `verdict ${result}`, result);
const isToDo = ({ result }) => ["fail", "warn", "skip"].includes(result);

function checkList(checks) {
  const item = ({ result, summary, details }) =>
    element("li", "", grade(result), ` ${summary}`, details.length && element("pre", "command", details.join("\n")));
  return element("ul", "checks", ...checks.map(item));
}

function auditSection({ problem, result, checks, bounds, groups, margins }) {
  const toDo = checks.filter(isToDo);
  const reach = ({ bound, case: first }) => [bound, first ?? element("span", "verdict warn", "no case")];
  return element(
    "section",
    "audit",
    element("h2", "", grade(result), ` ${problem}`),
    section("still to do", toDo.length ? checkList(toDo) : "Nothing."),
    element(
      "div",
      "blocks",
      groups.length > 1 && section("solutions against groups", plainTable(groups)),
      bounds.length && section("bounds", plainTable([["bound", "first reached by"], ...bounds.map(reach)])),
    ),
    plot(margins),
    section("passed", checkList(checks.filter((check) => !isToDo(check)))),
  );
}

const sections = audits.map(auditSection);
if (audits.length > 1) {
  const rows = audits.map(({ problem, result, case_count, checks }, at) => [
    grade(result),
    link(problem, () => sections[at].scrollIntoView()),
    `${case_count}`,
    `${checks.filter(isToDo).length}`,
  ]);
  byId("audits").append(plainTable([["audit", "problem", "cases", "to do"], ...rows]));
}
byId("audits").append(...sections);
if (!audits.length && run.margins.length) byId("margins").append(plot(run.margins));

// A lone solution leaves room to list its failures.
if (solutions.length === 1) {
  const [solution] = solutions;
  if (solution.groups) table.after(groupTable(solution));
  for (const [position, { message }] of solution.failures) {
    const title = `${solution.runs.get(position)[0]} on ${solution.cases[position].name}`;
    byId("failures").append(element("li", "", link(title, () => showCase(solution, position)), `: ${message}`));
  }
}

byId("only-failed").onchange = (event) => table.classList.toggle("only-failed", event.target.checked);
