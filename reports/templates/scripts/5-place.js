// Back returns the reader to the same place, though charts are drawn only afterwards: their heights are remembered.

const PLACE = `queuescope ${location.pathname}`;
let mayReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate";

addEventListener("pagehide", () => {
  const place = {
    width: innerWidth,
    top: scrollY,
    heights: [...document.querySelectorAll(".plot")].map((plot) => plot.getBoundingClientRect().height),
    open: [...document.querySelectorAll("details")].map((details) => details.open),
  };
  withStorage((storage) => storage.setItem(PLACE, JSON.stringify(place)));
});

function returnToPlace() {
  const plots = document.querySelectorAll(".plot");
  const place = mayReturn && withStorage((storage) => JSON.parse(storage.getItem(PLACE)));
  if (!plots.length || place?.width !== innerWidth || place.heights.length !== plots.length) return;
  mayReturn = false;
  document.querySelectorAll("details").forEach((details, number) => (details.open = place.open[number]));
  plots.forEach((plot, number) => (plot.style.minHeight = `${place.heights[number]}px`));
  scrollTo(0, place.top);
}

// A browser may be set to refuse storage.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}
