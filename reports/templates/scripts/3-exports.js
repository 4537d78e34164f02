// What each chart offers: its data as CSV, its picture, and its query.

function csvCell(value) {
  if (value === null) return "";
  if (typeof value === "number") return String(value);
  // A spreadsheet would run text that starts like a formula, even inside quotes.
  const text = String(value).replace(/^(?=\s*[=+\-@]|[\t\r\n])/, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv(name, columns, times, rows) {
  const cell = (row, column) => (times.includes(column) && row[column] !== null ? UNITS.instant(row[column]) : row[column]);
  const lines = [columns, ...rows.map((row) => columns.map((column) => cell(row, column)))];
  const text = lines.map((line) => `${line.map(csvCell).join(",")}\r\n`).join("");
  save(`${name}.csv`, URL.createObjectURL(new Blob([text], { type: "text/csv;charset=utf-8" })));
}

function save(name, href) {
  element("a", { download: name, href }).click();
}

function queryOf(dataset) {
  const { page, keyColumn, key } = document.body.dataset;
  const query = QUERIES[`${page}/${dataset}`]?.trim() ?? "";
  if (!keyColumn) return query;
  return `select * from (\n${query}\n)\nwhere ${keyColumn} = '${key.replaceAll("'", "''")}'\norder by all`;
}

function exportBar(chart) {
  const { name, dataset } = chart;
  const query = element("pre", { hidden: true, tabIndex: 0 }, queryOf(dataset));
  const picture = (type) => async () => save(`${name}.${type}`, await chart.view.toImageURL(type, type === "png" ? 2 : 1));
  const showQuery = button("SQL", () => {
    query.hidden = !query.hidden;
    showQuery.ariaExpanded = !query.hidden;
  });
  showQuery.ariaExpanded = false;
  const bar = element(
    "div",
    { className: "exports", role: "group", ariaLabel: `Export: ${chart.title}` },
    button("CSV", () => saveCsv(name, chart.columns, DATASETS[dataset].times, records(dataset))),
    button("SVG", picture("svg")),
    button("PNG", picture("png")),
    showQuery,
  );
  return [bar, query];
}
