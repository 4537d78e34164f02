// The list of runs: filtered and sorted in memory, and shown fifty at a time. The address keeps the filters.

const PAGE_SIZE = 50;

function runRow(run) {
  const cell = (className, ...content) => element("td", { className }, ...content);
  const small = (text) => element("small", {}, text);
  const figure = (column, unit) => cell("n", readable(run[column], unit));
  const badge = element("span", { className: `badge ${run.worst_severity ?? "clear"}` }, run.worst_severity ?? "no finding");
  return element(
    "tr",
    {},
    cell("name", element("a", { href: `runs/${run.run_id}.html` }, run.project || run.run_id), small(readable(run.system, "system"))),
    cell("", readable(run.owner, "text")),
    cell("tight", readable(run.started_at, "time"), small(readable(run.state, "words"))),
    figure("wall_s", "duration"),
    figure("tasks_done", "count"),
    figure("failure_rate", "percent"),
    figure("task_hours", "number"),
    figure("hours_lost", "number"),
    cell("", badge, small(run.rules.map(UNITS.words).join(", "))),
  );
}

function showRuns(table) {
  const form = document.querySelector(".filters");
  const [previous, next, download, status] = document.querySelector(".controls").children;
  const headers = [...table.querySelectorAll("th[data-sort]")];
  const runs = records("runs");
  const texts = new Map(runs.map((run) => {
    const words = [run.run_id, run.project, run.owner, run.host, run.version, ...run.rules.map(UNITS.words), ...run.rules];
    return [run, words.join(" ").toLowerCase()];
  }));
  let shown = runs;
  let first = 0;

  function offer(name, values, unit) {
    const choices = [...new Set(values)].filter(Boolean).sort();
    const list = form.elements[name].list ?? form.elements[name];
    for (const value of choices) list.append(element("option", { value }, readable(value, unit)));
  }

  function turnTo(place) {
    first = place;
    const last = Math.min(first + PAGE_SIZE, shown.length);
    table.tBodies[0].replaceChildren(...shown.slice(first, last).map(runRow));
    previous.disabled = first === 0;
    next.disabled = last === shown.length;
    status.value = shown.length ? `${[first + 1, last].map(UNITS.count).join(" to ")} of ${UNITS.count(shown.length)}` : "No run matches.";
  }

  function filter() {
    const want = Object.fromEntries(new FormData(form));
    const words = want.search.toLowerCase().split(/\s+/);
    const from = want.from ? Date.parse(want.from) : -Infinity;
    const until = want.to ? Date.parse(want.to) + 86400e3 : Infinity;
    shown = runs.filter((run) =>
      ["owner", "project", "system"].every((name) => !want[name] || run[name] === want[name])
      && (!want.finding || run.rules.includes(want.finding) || run.worst_severity === want.finding)
      && run.last_seen_at >= from && run.started_at < until
      && words.every((word) => texts.get(run).includes(word)));
    turnTo(0);
    return want;
  }

  function sort(header, direction) {
    const column = header.dataset.sort;
    const sign = direction === "ascending" ? 1 : -1;
    const compare = "text" in header.dataset ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
    // Unknown values come last in both directions.
    runs.sort(({ [column]: a }, { [column]: b }) => (a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b)));
    headers.forEach((other) => (other.ariaSort = other === header ? direction : null));
    filter();
  }

  for (const name of ["owner", "project"]) offer(name, runs.map((run) => run[name]), "text");
  offer("system", runs.map((run) => run.system), "system");
  offer("finding", runs.flatMap((run) => run.rules), "words");
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    if (form.elements[name]) form.elements[name].value = value;
  }
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = () => {
    const chosen = Object.entries(filter()).filter(([, value]) => value);
    history.replaceState(null, "", `#${new URLSearchParams(chosen)}`);
  };
  for (const header of headers) {
    const [usual, reverse] = "text" in header.dataset ? ["ascending", "descending"] : ["descending", "ascending"];
    header.firstElementChild.onclick = () => sort(header, header.ariaSort === usual ? reverse : usual);
  }
  previous.onclick = () => turnTo(first - PAGE_SIZE);
  next.onclick = () => turnTo(first + PAGE_SIZE);
  download.onclick = () => saveCsv("runs", DATASETS.runs.columns, DATASETS.runs.times, shown);
  sort(headers.find((header) => header.dataset.sort === "started_at"), "descending");
}

document.querySelectorAll("table#runs").forEach(showRuns);
