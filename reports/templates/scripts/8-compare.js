// The compare page. A single file holds its runs; in the site they are named in the address and loaded on demand.

const MOST_COMPARED = 200;
const MOST_BOXES = 60;
const MOST_WITH_EVIDENCE = 8;
const comparable = new Map(); // By run id.
const comparableFiles = new Map(); // A promise for each file that was asked for.

function takeRuns(datasets) {
  Object.assign(DATASETS, datasets);
  for (const run of records("compare")) comparable.set(run.run_id, { ...run, findings: [], categories: [] });
  for (const name of ["findings", "categories"]) for (const row of records(name)) comparable.get(row.run_id)[name].push(row);
  for (const name of ["progress", "model"]) for (const row of records(name)) comparable.get(row.run_id)[name] = row;
}

// A page that was opened from a disk may not fetch, but it may load scripts.
function loadRun(id) {
  const src = `compare/${id.slice(0, document.getElementById("comparison").dataset.digits)}.js`;
  if (!comparableFiles.has(src)) {
    comparableFiles.set(src, new Promise((done) => document.head.append(element("script", { src, onload: done, onerror: done }))));
  }
  return comparableFiles.get(src);
}

const runName = (run) => (document.body.dataset.chosen ? run.name : element("a", { href: `runs/${run.run_id}.html` }, run.name));

function runCell(run) {
  const tone = { failed: "critical", incomplete: "warning" }[run.completion];
  return element("td", { className: "name" }, runName(run), ...(tone ? [" ", toneBadge(tone, run.completion)] : []));
}

function fillComparedTable(table, runs, content) {
  const columns = [...table.querySelectorAll("th[data-column]")].map(({ dataset }) => dataset);
  const cell = (run, column) => element("td", { className: "n" }, run[column.column] === null ? UNKNOWN : content(run, column));
  table.tBodies[0].append(...runs.map((run) => element("tr", {}, runCell(run), ...columns.map((column) => cell(run, column)))));
}

function scalingTable(sizes) {
  const row = (tag, ...cells) => element("tr", {}, ...cells.map((text, place) => element(tag, { className: place < 4 ? "n" : "tight" }, text)));
  const rows = sizes.map(({ pool_size, makespan_s, speedup, efficiency, repeats, least_s, greatest_s }) => {
    const runs = repeats.length > 1 ? `${repeats.length}, from ${exactDuration(least_s)} to ${exactDuration(greatest_s)}` : repeats[0].name;
    return row("td", UNITS.count(pool_size), exactDuration(makespan_s), speedup.toFixed(2), UNITS.percent(efficiency), runs);
  });
  const head = element("thead", {}, row("th", "Room for", "Makespan", "Speed-up", "Efficiency", "Runs"));
  return element("div", { className: "scroll" }, element("table", {}, head, element("tbody", {}, ...rows)));
}

const toneBadge = (tone, text) => element("span", { className: `badge ${tone}` }, text);

function findingsOfRun(run) {
  const told = run.findings.map(({ severity, title, evidence, saving }) => {
    const details = [evidence, saving].filter(Boolean).join(" ").replace(/[‹›]/g, "");
    return element("p", {}, toneBadge(severity, severity), " ", element("b", {}, `${title}.`), ` ${details}`);
  });
  return element("tr", {}, runCell(run), element("td", { className: "prose" }, ...(told.length ? told : [toneBadge("clear", "no finding")])));
}

// With many runs, each finding is told once.
function runsOfEachFinding(runs) {
  const found = runs.flatMap((run) => (run.findings.length ? run.findings : [{ severity: "clear", title: "" }]).map((finding) => ({ run, ...finding })));
  found.sort(inOrderOf(({ severity }) => ["critical", "warning", "note", "clear"].indexOf(severity), ({ title }) => title));
  return groupsOfLike(found, (one, other) => one.severity === other.severity && one.title === other.title).map((group) => {
    const [{ severity, title }] = group;
    const names = group.flatMap(({ run }) => [", ", runName(run)]).slice(1);
    const heading = [toneBadge(severity, title ? severity : "no finding"), " ", element("b", {}, title)];
    return element("tr", {}, element("td", { className: "finding-name" }, ...heading), element("td", { className: "prose" }, ...names));
  });
}

function setComparedRecords(runs, works, since) {
  const who = ({ name, place }) => ({ name, place });
  setRecords("accounts", runs.map((run) => ({ ...who(run), ...Object.fromEntries(TIME_PARTS.map(([own]) => [own, run[own]])) })));
  setRecords("curves", works.flatMap(compareCurves));
  setRecords("elapsed", runs.filter((run) => run.progress).flatMap((run) => {
    const { run_id, since_start_s, before_dispatch_s, ...levels } = run.progress;
    const origin = since === "start" ? 0 : before_dispatch_s;
    const at = (step) => Object.fromEntries(Object.entries(levels).map(([column, values]) => [column, values[step]]));
    const steps = since_start_s.map((seconds, step) => ({ ...who(run), elapsed_s: Number((seconds - origin).toFixed(2)), ...at(step) }));
    return steps.filter((step) => step.elapsed_s >= 0);
  }));
  const boxes = runs.flatMap((run) => run.categories.map(({ run_id, ...box }) => ({ ...who(run), ...box })));
  const totals = new Map();
  for (const { category, run_s } of boxes) totals.set(category, (totals.get(category) ?? 0) + run_s);
  const longest = [...totals].sort(([, a], [, b]) => b - a).slice(0, Math.max(1, MOST_BOXES / runs.length));
  setRecords("boxes", longest.flatMap(([category]) => boxes.filter((box) => box.category === category && box.median_run_s > 0)));

  const ids = `[${runs.map((run) => sqlText(run.run_id)).join(", ")}]`;
  const ofRuns = (table) => `select label, ${table}.*\nfrom ${table} join runs using (run_id)\nwhere run_id in ${ids}`;
  Object.assign(QUERIES, {
    "compare/accounts": `from compare_runs(${ids})`,
    "compare/curves": `from compare_curves(${ids})`,
    "compare/elapsed": ofRuns("run_progress"),
    "compare/boxes": ofRuns("task_categories"),
  });
}

function drawComparison(chosen, wishes) {
  const [{ limits }] = chosen;
  const runs = compareRuns(chosen, limits);
  shortNames(runs).forEach((name, place) => (runs[place].name = name));
  const works = compareScaling(runs, limits);
  const since = ["start", "dispatch"].find((origin) => origin === wishes.get("since")) ?? (runs[0].is_startup_equal ? "dispatch" : "start");
  setComparedRecords(runs, works, since);

  const page = document.getElementById("compared").content.cloneNode(true);
  const part = (name) => page.querySelector(`[data-part="${name}"]`);
  document.querySelector("h1").textContent = runs.length > 3 ? `${runs.length} runs compared` : andList(runs.map((run) => run.name));
  document.title = `${document.querySelector("h1").textContent} · queuescope`;
  part("answer").append(sayAnswer(runs).join(" "));
  part("caveats").append(sayCaveats(runs).join(" "));
  part("caveats").hidden = !part("caveats").textContent;
  part("sizes").append(...works.flatMap((sizes) => [element("p", {}, sayScaling(sizes)), scalingTable(sizes)]));
  if (!works.length) part("scaling").remove();

  const shortest = runs.map((run) => run.race_s).filter(Boolean).sort((a, b) => a - b)[0];
  fillComparedTable(part("times"), runs, (run, { column }) => exactDuration(run[column], shortest));
  fillComparedTable(part("figures"), runs, (run, { column, unit }) => {
    const text = unit === "exactDuration" ? exactDuration(run[column]) : readable(run[column], unit);
    return differsMuch(column, run, runs[0], limits) ? element("mark", {}, text) : text;
  });
  part("findings").tBodies[0].append(...(runs.length > MOST_WITH_EVIDENCE ? runsOfEachFinding(runs) : runs.map(findingsOfRun)));
  for (const choice of page.querySelectorAll("[data-since]")) {
    choice.setAttribute("aria-pressed", choice.dataset.since === since);
    choice.onclick = () => {
      wishes.set("since", choice.dataset.since);
      history.replaceState(null, "", `#${String(wishes).replaceAll("%2C", ",")}`);
      const top = scrollY;
      showComparisonAs(drawComparison(chosen, wishes));
      document.querySelector(`[data-since="${choice.dataset.since}"]`).focus({ preventScroll: true });
      scrollTo(0, top);
    };
  }
  return page;
}

function showComparisonAs(...content) {
  const holder = document.getElementById("comparison");
  holder.replaceChildren(...content);
  showCharts(holder);
}

async function showComparison() {
  const address = location.hash;
  const wishes = new URLSearchParams(address.slice(1));
  const { chosen } = document.body.dataset;
  const named = [...new Set(chosen ? JSON.parse(chosen) : (wishes.get("runs") ?? "").split(",").filter(Boolean))];
  const ids = named.slice(0, MOST_COMPARED);
  if (!chosen) await Promise.all(ids.filter((id) => /^[0-9a-f]{3}/.test(id)).map(loadRun));
  if (address !== location.hash) return; // Another choice was made meanwhile.

  const runs = ids.map((id) => comparable.get(id)).filter(Boolean);
  const notices = [
    runs.length < ids.length && `The site does not have ${ids.length - runs.length} of the ${ids.length} runs in this address.`,
    ids.length < named.length && `Only the first ${ids.length} of ${named.length} runs are compared.`,
  ].filter(Boolean).map((text) => element("p", { className: "notice" }, text));
  document.getElementById("no-choice").hidden = runs.length > 1;
  document.querySelector("h1").textContent = "Runs compared";
  showComparisonAs(...notices, ...(runs.length > 1 ? [drawComparison(runs, wishes)] : []));
}

if (document.body.dataset.page === "compare") {
  window.queuescopeRuns = takeRuns;
  takeRuns({});
  // A link within the page, such as that to a definition, leaves the choice of runs as it is.
  addEventListener("hashchange", () => location.hash.includes("runs=") && showComparison());
  queueMicrotask(showComparison); // After the scripts that follow this one.
}
