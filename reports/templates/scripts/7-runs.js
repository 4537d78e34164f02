// The list of runs: filtered and sorted in memory, and shown fifty at a time. What it shows follows from the address
// alone, so a reload, a shared link and Back all give the same rows.

const PAGE_SIZE = 50;

function runRow(run, pageOf) {
  const cell = (className, ...content) => element("td", { className }, ...content);
  const small = (text) => element("small", {}, text);
  const figure = (column, unit, label, ...notes) => {
    const made = cell(`n ${column}`, readable(run[column], unit), ...notes);
    made.dataset.label = label;
    return made;
  };
  // Lean records do not tell successes from failures.
  const onlyDone = run.tasks_succeeded === null && run.tasks_done ? [small(`${readable(run.tasks_done, "count")} done`)] : [];
  const badge = element("span", { className: `badge ${run.worst_severity ?? "clear"}` }, run.worst_severity ?? "no finding");
  const tick = element("input", { type: "checkbox", name: "tick", value: run.run_id, ariaLabel: `Compare ${run.label}` });
  return element(
    "tr",
    {},
    cell("name", tick, element("a", { href: `runs/${run.run_id}.html` }, run.label), small(readable(run.system, "system"))),
    cell("owner", run.owner === null ? UNKNOWN : element("a", { href: pageOf.owner.get(run.owner) }, run.owner)),
    cell("tight", readable(run.started_at, "time"), small(readable(run.state, "words"))),
    figure("wall_s", "duration", "Wall time"),
    figure("makespan_s", "duration", "Makespan"),
    figure("tasks_succeeded", "count", "Succeeded", ...onlyDone),
    figure("failure_rate", "percent", "Failure rate"),
    figure("task_hours", "number", "Task-hours"),
    figure("hours_lost", "number", "Hours lost"),
    cell("verdict", badge, small(run.rules.map(UNITS.words).join(", "))),
  );
}

// Everything that a row says in words, and the run's id, host and version.
function searchText(run) {
  const said = [run.label, run.project, run.owner, run.state, run.worst_severity ?? "no finding", readable(run.started_at, "time")];
  const spelled = [run.system, readable(run.system, "system"), ...run.rules, ...run.rules.map(UNITS.words)];
  return [...said, ...spelled, run.run_id, run.host, run.version].join(" ").toLowerCase();
}

// A whole name matches only itself, so that the link to user1 leaves out user10. Other text matches any name that
// holds it, in any case.
function namesLike(text, names) {
  if (names.has(text)) return new Set([text]);
  const wanted = text.trim().toLowerCase();
  const holding = [...names.keys()].filter((name) => name.toLowerCase().includes(wanted));
  const equal = holding.filter((name) => name.toLowerCase() === wanted);
  return new Set(equal.length ? equal : holding);
}

function runFilter(want, pageOf) {
  const words = want.search.toLowerCase().split(/\s+/).filter(Boolean);
  const from = want.from ? Date.parse(want.from) : -Infinity;
  const until = want.to ? Date.parse(want.to) + 86400e3 : Infinity;
  const named = ["owner", "project"].filter((kind) => want[kind].trim()).map((kind) => [kind, namesLike(want[kind], pageOf[kind])]);
  return (run) =>
    named.every(([kind, names]) => names.has(run[kind]))
    && ["system", "state"].every((name) => !want[name] || run[name] === want[name])
    && (!want.finding || run.rules.includes(want.finding) || (run.worst_severity ?? "no finding") === want.finding)
    && run.last_seen_at >= from && run.started_at < until
    && words.every((word) => (run.text ??= searchText(run)).includes(word));
}

function showRuns(table) {
  const form = document.querySelector(".filters");
  const [previous, next, download, status] = document.querySelector(".paging").children;
  const headers = [...table.querySelectorAll("th[data-sort]")];
  const usualOrder = (header) => ("text" in header.dataset ? "ascending" : "descending");
  const runs = records("runs");
  for (const run of runs) run.state = Date.now() <= run.running_until_at ? "running" : run.quiet_state;
  const pageOf = Object.fromEntries(["owner", "project"].map((kind) =>
    [kind, new Map(records("names").filter((row) => row[kind] !== null).map((row) => [row[kind], row[`${kind}_page`]]))]));
  let [sorted, sortedBy, shown, page] = [runs, "", runs, 1];

  function offer(name, values, unit) {
    const list = form.elements[name].list ?? form.elements[name];
    const offered = new Set([...list.options].map(({ value }) => value));
    const fresh = [...new Set(values)].filter((value) => value && !offered.has(value)).sort();
    for (const value of fresh) list.append(element("option", { value }, readable(value, unit)));
  }

  function sort(header, order) {
    headers.forEach((other) => (other.ariaSort = other === header ? order : null));
    const column = header.dataset.sort;
    if (sortedBy === column + order) return;
    const sign = order === "ascending" ? 1 : -1;
    const compare = "text" in header.dataset ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
    // Unknown values come last in both directions. Ties keep the dataset's order, whatever was sorted before.
    sorted = runs.toSorted(({ [column]: a }, { [column]: b }) => (a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b)));
    sortedBy = column + order;
  }

  function show() {
    const address = addressed();
    const header = headers.find(({ dataset }) => dataset.sort === address.get("sort")) ?? table.querySelector("[data-sort=started_at]");
    sort(header, ["ascending", "descending"].find((order) => order === address.get("order")) ?? usualOrder(header));
    const want = Object.fromEntries(new FormData(form));
    shown = sorted.filter(runFilter(want, pageOf));
    const pages = Math.ceil(shown.length / PAGE_SIZE);
    page = Math.max(1, Math.min(parseInt(address.get("page")) || 1, pages));
    const rows = shown.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    table.tBodies[0].replaceChildren(...rows.map((run) => runRow(run, pageOf)));
    previous.disabled = page === 1;
    next.disabled = page >= pages;
    const edges = [1, rows.length].map((place) => UNITS.count((page - 1) * PAGE_SIZE + place));
    const project = pageOf.project.get(want.project);
    status.replaceChildren(
      rows.length ? `${edges.join(" to ")} of ${UNITS.count(shown.length)}` : "No run matches.",
      ...(project ? [" · ", element("a", { href: project }, "This project's page")] : []),
    );
    showTicks();
  }

  function followAddress() {
    const address = addressed();
    for (const field of form.elements) {
      const value = address.get(field.name) ?? "";
      if (field.options) offer(field.name, [value], "words"); // A finding that no run has must match none, not all.
      field.value = value;
    }
    show();
  }

  function change(parameters) {
    amendAddress({ page: "", ...parameters });
    show();
  }

  for (const kind of ["owner", "project"]) offer(kind, pageOf[kind].keys(), "text");
  offer("system", runs.map((run) => run.system), "system");
  offer("finding", runs.flatMap((run) => run.rules), "words");
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => change(Object.fromEntries(new FormData(form)));
  for (const header of headers) {
    const reverse = usualOrder(header) === "ascending" ? "descending" : "ascending";
    header.firstElementChild.onclick = () =>
      change({ sort: header.dataset.sort, order: header.ariaSort === usualOrder(header) ? reverse : "" });
  }
  previous.onclick = () => change({ page: page > 2 ? page - 1 : "" });
  next.onclick = () => change({ page: page + 1 });
  const columns = DATASETS.runs.columns.filter((name) => name !== "running_until_at").map((name) => name.replace("quiet_", ""));
  download.onclick = () => saveCsv("runs", columns, DATASETS.runs.times, shown);
  addEventListener("hashchange", followAddress);
  followAddress();
}

document.querySelectorAll("table#runs").forEach(showRuns);
