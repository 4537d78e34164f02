// What each chart offers: its data as CSV, its picture, and its query. All three follow the zoom.

function csvCell(value) {
  if (value === null) return "";
  if (typeof value === "number") return String(value);
  // A spreadsheet would run text that starts like a formula, even inside quotes.
  const text = String(value).replace(/^(?=\s*[=+\-@]|[\t\r\n])/, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const exactTime = (time) => isoTime(time).slice(0, 23).replace(".000", "");

function saveCsv(name, columns, times, rows) {
  const cell = (row, column) => (times.includes(column) && row[column] !== null ? exactTime(row[column]) : row[column]);
  const lines = [columns, ...rows.map((row) => columns.map((column) => cell(row, column)))];
  const text = lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
  save(`${name}.csv`, URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" })));
}

function save(name, href) {
  element("a", { download: name, href }).click();
}

const sqlText = (text) => `'${text.replaceAll("'", "''")}'`;

function queryOf(chart) {
  const { page, keyColumn, key, chosenBy, chosen } = document.body.dataset;
  const query = QUERIES[`${page}/${chart.dataset}`]?.trim() ?? "";
  const conditions = chart.filters.map(([column, value]) => `${column} = ${sqlText(value)}`);
  if (keyColumn) conditions.unshift(`${keyColumn} = ${sqlText(key)}`);
  if (chosen && DATASETS[chart.dataset].columns.includes(chosenBy)) {
    conditions.unshift(`${chosenBy} in (${JSON.parse(chosen).map(sqlText).join(", ")})`);
  }
  if (chart.zoom?.isZoomed) {
    // The page has whole milliseconds, so a step that ends within the window's first one is not in it.
    const edges = [chart.zoom.window[0] + 1, chart.zoom.window[1]];
    const [from, to] = chart.zoom.isElapsed ? edges : edges.map((time) => sqlText(exactTime(time)));
    conditions.push(`step_end_at >= ${from}`, `step_at < ${to}`);
  }
  if (!conditions.length && !chart.isOverTime) return query;
  const where = conditions.length ? `\nwhere ${conditions.join("\n    and ")}` : "";
  return `select * from (\n${query}\n)${where}\norder by ${chart.isOverTime ? "step_at" : "all"}`;
}

// Light whatever the theme, and headed by what it shows, of what, and when.
async function savePicture(chart, type) {
  const period = chart.zoom && !chart.zoom.isElapsed ? `${chart.zoom.text} UTC` : document.querySelector("[data-period]")?.dataset.period;
  const subtitle = `${document.querySelector("h1").textContent} · ${period ?? `exported ${UNITS.day(Date.now())}`}`;
  const holder = document.body.appendChild(element("div", { className: "light", hidden: true }));
  const { view } = await chart.embed(holder, Math.max(chart.plot.clientWidth, 720), {
    title: { text: chart.title, subtitle, anchor: "start", frame: "bounds", offset: 12 },
    background: "white",
    padding: 14,
  });
  save(`${chart.name}.${type}`, await view.toImageURL(type, type === "png" ? 2 : 1));
  view.finalize();
  holder.remove();
}

function exportBar(chart) {
  const query = element("pre", { hidden: true, tabIndex: 0 });
  const showQuery = button("SQL", () => {
    query.textContent = queryOf(chart);
    query.hidden = !query.hidden;
    showQuery.ariaExpanded = !query.hidden;
  });
  showQuery.ariaExpanded = false;
  chart.figure.addEventListener("zoomed", () => (query.textContent = queryOf(chart)));
  const saveRows = () => {
    const rows = chart.rows(chart.dataset).filter((row) => chart.filters.every(([column, value]) => row[column] === value));
    if (chart.isOverTime) rows.sort((a, b) => a.step_at - b.step_at);
    saveCsv(chart.name, chart.columns, DATASETS[chart.dataset].times, rows);
  };
  const bar = element(
    "div",
    { className: "exports", role: "group", ariaLabel: `Export: ${chart.title}` },
    button("CSV", saveRows),
    button("SVG", () => savePicture(chart, "svg")),
    button("PNG", () => savePicture(chart, "png")),
    showQuery,
  );
  return [bar, query];
}
