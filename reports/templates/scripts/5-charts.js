// Draws each figure from its shared spec and this page's rows, in the reader's theme and at the width available.

const EMBEDDING = {
  mode: "vega-lite",
  renderer: "svg",
  actions: false,
  expressionFunctions: { readable, roundTicks },
  // Set after compiling, because Vega-Lite warns about any fit when a height is in steps.
  patch: (spec) => ({ ...spec, autosize: { type: "fit-x", contains: "padding" } }),
};

function theme(width) {
  const style = getComputedStyle(document.body);
  const [paper, ink, quiet, line] = ["paper", "ink", "quiet", "line"].map((name) => style.getPropertyValue(`--${name}`));
  const guide = { labelColor: quiet, titleColor: quiet, labelFontSize: 11, titleFontSize: 11, titleFontWeight: 400 };
  return {
    customFormatTypes: true,
    background: paper,
    font: style.fontFamily,
    view: { stroke: null },
    text: { color: ink },
    axis: { ...guide, gridColor: line, domainColor: line, tickColor: line, labelSeparation: 6 },
    axisTemporal: { grid: false },
    axisY: { domain: false, ticks: false, labelPadding: 6 },
    legend: { ...guide, labelColor: ink, labelFontSize: 12, orient: "top", offset: 8, columns: Math.floor(width / 115) },
  };
}

// Every value of a key, wherever in a spec it stands.
function gather(spec, key) {
  if (spec === null || typeof spec !== "object") return [];
  return Object.entries(spec).flatMap(([name, value]) => (name === key ? [value] : gather(value, key)));
}

class Chart {
  constructor(figure) {
    this.figure = figure;
    this.name = figure.dataset.chart;
    this.title = figure.querySelector("h3").textContent;
    this.spec = structuredClone(SPECS[this.name]);
    this.sources = [...new Set(gather(this.spec, "data").map(({ name }) => name))];
    this.dataset = this.sources[0];
    this.plot = element("div", { className: "plot" });
    this.isOverTime = gather(this.spec, "name").includes("time_window");

    const rows = records(this.dataset);
    const { columns } = DATASETS[this.dataset];
    const series = gather(this.spec, "fold").flat();
    const fields = gather(this.spec, "field");
    const isBlank = (column) => !rows.some((row) => row[column]);
    this.columns = series.length ? columns.filter((name) => series.includes(name) || fields.includes(name)) : columns;
    this.isEmpty = !rows.length || (series.length > 0 && series.every(isBlank));
    this.leaveOut(series.map(isBlank));
  }

  // Series that are zero or unknown throughout would only crowd the legend and cover each other.
  leaveOut(isBlank) {
    const colours = gather(this.spec, "color").find(({ field, legend }) => field === "series" && legend !== null);
    if (!colours?.scale?.domain) return;
    for (const list of [colours.scale.domain, colours.scale.range, ...gather(this.spec, "fold")]) {
      list.splice(0, list.length, ...list.filter((_, place) => !isBlank[place]));
    }
  }

  async draw() {
    const width = this.plot.clientWidth;
    const datasets = Object.fromEntries(this.sources.map((name) => [name, records(name)]));
    const spec = { ...this.spec, width, padding: 4, datasets, config: theme(width), description: this.title };
    this.view?.finalize();
    ({ view: this.view } = await vegaEmbed(this.plot, spec, EMBEDDING));
    await this.zoom?.apply(this);
    this.figure.dataset.drawn = width;
  }
}

// Draws the figures in `scope` that have no chart yet. It is called once after all scripts have run.
function showCharts(scope = document) {
  const all = [...scope.querySelectorAll("figure[data-chart]:not(:has(.plot))")].map((figure) => new Chart(figure));
  for (const grid of document.querySelectorAll(".charts")) {
    const empty = all.filter((chart) => chart.isEmpty && chart.figure.parentNode === grid);
    const titles = empty.map(({ title }) => title).join("; ");
    if (titles) grid.after(element("p", { className: "quiet" }, `Not drawn, being zero or not reported: ${titles}.`));
    empty.forEach(({ figure }) => figure.remove());
  }
  const charts = all.filter((chart) => !chart.isEmpty);
  charts.forEach((chart) => chart.figure.append(chart.plot, ...exportBar(chart)));
  const overTime = charts.filter((chart) => chart.isOverTime);
  for (const grid of new Set(overTime.map(({ figure }) => figure.parentNode))) {
    new Zoom(overTime.filter(({ figure }) => figure.parentNode === grid));
  }

  let drawing = Promise.resolve();
  const redraw = (isStale) => {
    drawing = drawing.then(async () => {
      for (const chart of charts.filter((chart) => chart.figure.isConnected && isStale(chart))) {
        await chart.draw().catch(reportError);
        await new Promise((resume) => setTimeout(resume)); // Lets the reader see and scroll meanwhile.
      }
    });
  };
  const fit = () => redraw((chart) => chart.figure.dataset.drawn !== String(chart.plot.clientWidth));
  new ResizeObserver(fit).observe(document.querySelector("main"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => redraw(() => true));
}
