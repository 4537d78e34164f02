// One time window for all the time charts of a grid, moved by dragging on any of them or with buttons.

class Zoom {
  constructor(charts) {
    this.charts = charts;
    const edges = records(charts[0].dataset).flatMap((step) => [step.step_at, step.step_end_at]);
    this.whole = [Math.min(...edges), Math.max(...edges)];
    this.isElapsed = !DATASETS[charts[0].dataset].times.includes("step_at"); // A trace's clock starts at 0 ms.
    this.label = element("output", {});
    const bar = element(
      "div",
      { className: "controls zoom", role: "group", ariaLabel: "Time window" },
      button("Zoom in", () => this.move(0.25, -0.25)),
      button("Zoom out", () => this.move(-0.5, 0.5)),
      button("Earlier", () => this.move(-0.5, -0.5)),
      button("Later", () => this.move(0.5, 0.5)),
      button("Reset", () => this.show(...this.whole)),
      this.label,
    );
    // The bar stays in sight for as long as its charts do.
    const grid = charts[0].plot.closest(".charts");
    const section = element("div", {});
    grid.before(section);
    section.append(bar, grid);
    charts.forEach((chart) => this.listen(chart));
    this.show(...this.whole);
  }

  move(start, end) {
    const [from, to] = this.window;
    this.show(from + start * (to - from), to + end * (to - from));
  }

  show(from, to) {
    const [first, last] = this.whole;
    const span = Math.min(Math.max(to - from, 1000), last - first);
    const start = Math.min(Math.max(from, first), last - span);
    this.window = [start, start + span];
    const hint = span === last - first ? ". Drag across a chart to zoom; click a legend to single out a series." : "";
    const unit = this.isElapsed ? "elapsed" : span < 3600e3 ? "instant" : "time";
    this.label.value = this.window.map(UNITS[unit]).join(" to ") + hint;
    this.charts.forEach((chart) => this.apply(chart));
  }

  apply(chart) {
    return chart.view?.signal("time_window", this.window).runAsync();
  }

  listen(chart) {
    const { plot } = chart;
    chart.zoom = this;
    const place = (event) => event.clientX - plot.getBoundingClientRect().left;
    const time = (x) => +chart.view.scale("x").invert(x - chart.view.origin()[0] - chart.view.padding().left);
    plot.classList.add("zoomable");
    plot.ondblclick = () => this.show(...this.whole);
    plot.onpointerdown = (down) => {
      if (down.button !== 0) return;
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
        if (right - left > 8) this.show(time(left), time(right));
      });
    };
  }
}
