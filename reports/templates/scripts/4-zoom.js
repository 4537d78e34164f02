// One time window for several charts, moved by dragging on any of them or with buttons, and kept in the address.

const SHORTEST_WINDOW = 20; // Milliseconds.

class Zoom {
  // `name` is its parameter in the address. A grid's data-episode, "FROM-TO", is the window to start with.
  constructor(name, charts) {
    this.name = name;
    this.charts = charts;
    const steps = [...new Set(charts.flatMap((chart) => chart.sources))].filter(hasSteps).flatMap(records);
    const extreme = (pick, column) => steps.reduce((found, step) => pick(found, step[column] ?? found), steps[0].step_at);
    this.whole = [extreme(Math.min, "step_at"), extreme(Math.max, "step_end_at")];
    this.isElapsed = !DATASETS[charts[0].dataset].times.includes("step_at"); // A trace's clock starts at 0 ms.

    const grids = [...new Set(charts.map(({ grid }) => grid))];
    this.start = this.bounded(parseWindow(grids.find((grid) => grid.dataset.episode)?.dataset.episode) ?? this.whole);
    this.labels = grids.map((grid) => this.addControls(grid));
    charts.forEach((chart) => this.listen(chart));
    this.followAddress();
    addEventListener("hashchange", () => (!location.hash || location.hash.includes("=")) && this.followAddress());
  }

  get isZoomed() {
    return String(this.window) !== String(this.whole);
  }

  get text() {
    const span = this.window[1] - this.window[0];
    if (this.isElapsed) return this.window.map(UNITS.elapsed).join(" to ");
    const [from, to] = this.window.map(span < 5e3 ? exactTime : UNITS[span < 3600e3 ? "instant" : "time"]);
    return `${from} to ${to.replace(from.slice(0, 11), "")}`;
  }

  addControls(grid) {
    const label = element("output", {});
    const all = [
      button("Zoom in", () => this.move(0.25, -0.25)),
      button("Zoom out", () => this.move(-0.5, 0.5)),
      button("Earlier", () => this.move(-0.5, -0.5)),
      button("Later", () => this.move(0.5, 0.5)),
      button("Reset", () => this.choose(this.whole)),
    ];
    const few = [button("Episode", () => this.choose(this.start)), button("Whole run", () => this.choose(this.whole))];
    const buttons = grid.closest(".finding") ? few.slice(grid.dataset.episode ? 0 : 1) : all;
    const bar = element("div", { className: "controls zoom", role: "group", ariaLabel: "Time window" }, ...buttons, label);
    // The bar stays in sight for as long as its charts do.
    const section = element("div", { className: "zoomed" });
    grid.before(section);
    section.append(bar, grid);
    return label;
  }

  bounded([from, to]) {
    const [first, last] = this.whole;
    const span = Math.min(Math.max(Math.round(to - from), SHORTEST_WINDOW), last - first);
    const start = Math.min(Math.max(Math.round(from), first), last - span);
    return [start, start + span];
  }

  followAddress() {
    this.show(parseWindow(addressed().get(this.name)) ?? this.start);
  }

  move(start, end) {
    const [from, to] = this.window;
    this.choose([from + start * (to - from), to + end * (to - from)]);
  }

  choose(window) {
    this.show(window);
    amendAddress({ [this.name]: String(this.window) === String(this.start) ? "" : this.window.join("-") });
  }

  show(window) {
    if (String(this.window) === String(this.bounded(window))) return;
    this.window = this.bounded(window);
    for (const label of this.labels) {
      label.parentNode.hidden = label.closest(".finding") && !this.isZoomed && String(this.start) === String(this.whole);
      const hasHint = !this.isZoomed && !label.closest(".finding");
      label.value = this.text + (hasHint ? ". Drag across a chart to zoom; click a legend to single out a series." : "");
    }
    for (const chart of this.charts) {
      chart.figure.dispatchEvent(new Event("zoomed"));
      if (!chart.isFolded) chart.followZoom();
    }
  }

  listen(chart) {
    const { plot } = chart;
    chart.zoom = this;
    const place = (event) => event.clientX - plot.getBoundingClientRect().left;
    const time = (x) => +chart.view.scale("x").invert(x - chart.view.origin()[0] - chart.view.padding().left);
    let wasDragged = false;
    plot.classList.add("zoomable");
    plot.ondblclick = () => this.choose(this.whole);
    // A drag ends in a click, which would undo the legend's choice.
    plot.addEventListener("click", (click) => wasDragged && click.stopPropagation(), { capture: true });
    plot.onpointerdown = (down) => {
      wasDragged = false;
      if (down.button !== 0 || !chart.view) return;
      const brush = plot.appendChild(element("div", { className: "brush" }));
      const edges = (event) => [place(down), place(event)].sort((a, b) => a - b);
      const drag = new AbortController();
      drag.signal.onabort = () => brush.remove();
      const on = (type, handle) => addEventListener(type, handle, { signal: drag.signal });
      on("pointermove", (event) => {
        const [left, right] = edges(event);
        Object.assign(brush.style, { left: `${left}px`, width: `${right - left}px` });
      });
      on("pointercancel", () => drag.abort());
      on("pointerup", (event) => {
        const [left, right] = edges(event);
        drag.abort();
        wasDragged = right - left > 8;
        if (wasDragged) this.choose([time(left), time(right)]);
      });
    };
  }
}

const hasSteps = (dataset) => DATASETS[dataset].columns.includes("step_end_at");

const parseWindow = (text) => text?.match(/^(-?\d{1,15})-(-?\d{1,15})$/)?.slice(1).map(Number);

// Each grid has a window of its own, unless several name the same one in data-zoom.
function addZooms(charts) {
  const grids = [...document.querySelectorAll(".charts:has(.plot)")].filter((grid) => !grid.dataset.zoom);
  const unnamed = grids.filter((grid) => charts.some((chart) => chart.grid === grid));
  const nameOf = ({ grid }) => grid.dataset.zoom ?? `zoom${unnamed.indexOf(grid) || ""}`;
  for (const name of new Set(charts.map(nameOf))) {
    new Zoom(name, charts.filter((chart) => nameOf(chart) === name));
  }
}
