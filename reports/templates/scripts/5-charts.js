// Draws each figure from its shared spec and this page's rows, in the reader's theme and at the width available.

const EMBEDDING = {
  mode: "vega-lite",
  actions: false,
  expressionFunctions: { readable, roundTicks },
  // Set after compiling, because Vega-Lite warns about any fit when a height is in steps.
  patch: (spec) => ({ ...spec, autosize: { type: "fit-x", contains: "padding" } }),
};
const AXES_AND_LEGEND = 72; // Pixels of height that they usually take.
const [LOG_ERRORS, LOG_WARNINGS] = [1, 2];
const DARK = matchMedia("(prefers-color-scheme: dark)");
const CHARTS = [];

function theme(holder, width) {
  const style = getComputedStyle(holder);
  const [ink, quiet, line] = ["ink", "quiet", "line"].map((name) => style.getPropertyValue(`--${name}`));
  const guide = { labelColor: quiet, titleColor: quiet, labelFontSize: 11, titleFontSize: 11, titleFontWeight: 400 };
  return {
    customFormatTypes: true,
    background: "transparent",
    font: style.fontFamily,
    view: { stroke: null },
    text: { color: ink },
    title: { color: ink, subtitleColor: quiet, fontSize: 14 },
    axis: { ...guide, gridColor: line, domainColor: line, tickColor: line, labelSeparation: 6 },
    axisTemporal: { grid: false },
    axisY: { domain: false, ticks: false, labelPadding: 6 },
    legend: { ...guide, labelColor: ink, labelFontSize: 12, orient: "top", offset: 8, columns: Math.max(Math.floor((width - 50) / 112), 1) },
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
    this.grid = figure.parentNode;
    this.name = figure.dataset.chart;
    this.title = figure.querySelector("h3").textContent;
    this.spec = structuredClone(SPECS[this.name]);
    if (figure.dataset.height) this.spec.height = Number(figure.dataset.height);
    this.sources = [...new Set(gather(this.spec, "data").map(({ name }) => name))];
    // Its CSV and SQL are of the first of these that has rows.
    const own = this.spec.usermeta?.datasets ?? this.sources.slice(0, 1);
    this.dataset = own.find((name) => DATASETS[name].rows.length) ?? own[0];
    this.plot = element("div", { className: "plot" });
    this.isOverTime = gather(this.spec, "name").includes("time_window");

    // Charts that share a dataset pick their rows with a filter such as datum.split == 'job'.
    const transforms = [this.spec, this.spec.layer?.[0]].flatMap((part) => part?.transform ?? []);
    const { columns } = DATASETS[this.dataset];
    this.filters = transforms
      .map(({ filter }) => String(filter).match(/^datum\.(\w+) == '([^']*)'$/)?.slice(1))
      .filter((filter) => columns.includes(filter?.[0]));

    const rows = records(this.dataset);
    const series = this.spec.usermeta?.datasets ? [] : gather(this.spec, "fold").flat();
    const fields = gather(this.spec, "field");
    const isBlank = (column) => !rows.some((row) => row[column]);
    this.columns = series.length ? columns.filter((name) => series.includes(name) || fields.includes(name)) : columns;
    this.isEmpty = !rows.length || (series.length > 0 && series.every(isBlank));
    this.leaveOut(series.map(isBlank));
    if (this.spec.usermeta?.states) this.leaveOutStates(this.spec.usermeta.states);
  }

  // Series that are zero or unknown throughout would only crowd the legend and cover each other.
  leaveOut(isBlank) {
    const colours = gather(this.spec, "color").find(({ field, legend }) => field === "series" && legend !== null);
    if (!colours?.scale?.domain || !isBlank.length) return;
    const peaks = this.spec.usermeta?.peaks ?? {};
    const [columns] = gather(this.spec, "fold");
    const shown = columns.map((column, place) => !isBlank[place] || isBlank[columns.indexOf(peaks[column])] === false);
    for (const list of [colours.scale.domain, colours.scale.range, ...gather(this.spec, "fold")]) {
      list.splice(0, list.length, ...list.filter((_, place) => shown[place] ?? true));
    }
  }

  // The same for series that are values of the column `state`, or have a column named after them.
  leaveOutStates(states) {
    const isUsed = (state) => this.sources.some((name) => {
      const columns = DATASETS[name].columns.filter((column) => column.startsWith(`${state}_`));
      return records(name).some((row) => row.state === state || columns.some((column) => row[column]));
    });
    const used = states.map(isUsed);
    for (const { scale } of gather(this.spec, "color").filter((colour) => colour.scale)) {
      for (const key of ["domain", "range"]) scale[key] = scale[key].filter((_, place) => used[place]);
    }
  }

  get isFolded() {
    return Boolean(this.figure.closest("details:not([open])"));
  }

  get expectedHeight() {
    const { height = 200 } = this.spec;
    const isBySeries = gather(this.spec, "y")[0]?.field === "series";
    const bars = isBySeries ? gather(this.spec, "fold")[0]?.length : DATASETS[this.dataset].rows.length;
    return AXES_AND_LEGEND + (height.step ? height.step * Math.min(bars ?? 1, 12) : Number(height) || 200);
  }

  // The rows within the zoom. Leaving out the others lets the y axis follow, and keeps a deep zoom fast.
  rows(dataset, withPrevious = false) {
    const rows = records(dataset);
    if (!this.zoom?.isZoomed || !hasSteps(dataset)) return rows;
    const [from, to] = this.zoom.window;
    const isInside = (row) => row?.step_end_at > from && row.step_at < to;
    return rows.filter((row, place) => isInside(row) || (withPrevious && isInside(rows[place + 1])));
  }

  get datasets() {
    return Object.fromEntries(this.sources.map((name) => [name, this.rows(name, this.spec.usermeta?.joinsSteps)]));
  }

  async embed(holder, width, extras = {}) {
    const params = this.spec.params?.map((param) => (param.name === "time_window" ? { ...param, value: this.zoom?.window } : param));
    const spec = { ...this.spec, params, width, padding: 4, datasets: this.datasets, description: this.title, ...extras };
    const renderer = this.spec.usermeta?.hasManyMarks ? "canvas" : "svg";
    const logLevel = this.isOverTime ? LOG_ERRORS : LOG_WARNINGS; // A window with nothing in it is no fault.
    // The legend's choice carries over to the new drawing.
    const chosen = this.view && gather(this.spec, "name").includes("chosen") ? this.view.data("chosen_store").map((row) => ({ ...row })) : [];
    const embedded = await vegaEmbed(holder, { ...spec, config: theme(holder, width) }, { ...EMBEDDING, renderer, logLevel });
    if (chosen.length) await embedded.view.data("chosen_store", chosen).runAsync();
    return embedded;
  }

  async draw() {
    const old = this.view;
    this.plot.style.minHeight ||= `${this.plot.offsetHeight}px`;
    this.window = this.zoom?.window;
    ({ view: this.view } = await this.embed(this.plot, this.plot.clientWidth));
    old?.finalize();
    this.plot.style.minHeight = "";
  }

  // What makes a drawing stale when it changes.
  get look() {
    return `${this.plot.clientWidth} ${getComputedStyle(this.plot).colorScheme}`;
  }

  followZoom() {
    if (!this.view || this.window === this.zoom?.window) return;
    this.window = this.zoom.window;
    for (const [name, rows] of Object.entries(this.datasets)) if (hasSteps(name)) this.view.data(name, rows);
    this.view.signal("time_window", this.window).runAsync();
  }
}

// A finger leaves the screen as soon as it has pointed, which would take the values away with it.
function showValuesOnTap(plot) {
  plot.addEventListener("pointerup", ({ pointerType, clientX, clientY }) => {
    if (pointerType !== "touch") return;
    const point = (type) => document.elementFromPoint(clientX, clientY)?.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX, clientY }));
    setTimeout(() => ["pointerover", "pointermove", "mousemove"].forEach(point), 60);
  });
}

let drawing = Promise.resolve();

// A folded chart waits until it is unfolded. With no pause, all is done before the browser next paints or prints.
function drawStaleCharts(pause = () => new Promise((resume) => setTimeout(resume))) {
  const draw = async () => {
    for (const chart of CHARTS.filter((chart) => chart.figure.isConnected && !chart.isFolded)) {
      const { look } = chart;
      if (chart.figure.isConnected && chart.figure.dataset.drawn !== look) {
        await chart.draw().catch(reportError);
        chart.figure.dataset.drawn = look;
        await pause?.(); // Lets the reader see and scroll meanwhile.
      }
      chart.followZoom();
    }
  };
  drawing = pause ? drawing.then(draw) : draw();
}

// Draws the figures in `scope` that have no chart yet. It is called once after all scripts have run.
function showCharts(scope = document) {
  const all = [...scope.querySelectorAll("figure[data-chart]:not(:has(.plot))")].map((figure) => new Chart(figure));
  for (const grid of new Set(all.map(({ grid }) => grid))) {
    const empty = all.filter((chart) => chart.isEmpty && chart.grid === grid);
    const titles = empty.map(({ title }) => title).join("; ");
    if (titles && !grid.closest(".finding")) {
      grid.after(element("p", { className: "quiet aside" }, `Not drawn, being zero or not reported: ${titles}.`));
    }
    empty.forEach(({ figure }) => figure.remove());
  }
  const charts = all.filter((chart) => !chart.isEmpty);
  for (const chart of charts) {
    chart.plot.style.minHeight = `${chart.expectedHeight}px`;
    chart.figure.append(chart.plot, ...exportBar(chart));
    showValuesOnTap(chart.plot);
  }
  addZooms(charts.filter((chart) => chart.isOverTime));
  CHARTS.push(...charts);
  returnToPlace();
  drawStaleCharts();
}

new ResizeObserver(() => drawStaleCharts()).observe(document.querySelector("main"));
DARK.addEventListener("change", () => drawStaleCharts());
addEventListener("toggle", () => drawStaleCharts(), { capture: true });
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open], .stays-folded)");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
  document.documentElement.classList.add("light");
  drawStaleCharts(null);
});
addEventListener("afterprint", () => {
  document.documentElement.classList.remove("light");
  drawStaleCharts();
});
