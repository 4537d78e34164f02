// The page's data, and the one way to make elements: text goes in as text, never as markup.

const DATASETS = JSON.parse(document.getElementById("datasets").textContent);

function records(name) {
  const { columns, rows } = DATASETS[name];
  return rows.map((row) => Object.fromEntries(columns.map((column, place) => [column, row[place]])));
}

// For a page whose script works out what to draw. `times` names the columns that hold milliseconds since 1970.
function setRecords(name, rows, times = DATASETS[name]?.times ?? []) {
  const columns = Object.keys(rows[0] ?? {});
  DATASETS[name] = { columns, times, rows: rows.map((row) => columns.map((column) => row[column])) };
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (label, onclick) => element("button", { type: "button", onclick }, label);

// A run is running only if it was heard lately by the reader's clock. Only then is there a time to go.
for (const state of document.querySelectorAll("[data-running-for]")) {
  const { runningFor, left, low, high } = state.dataset;
  const age = Math.max((Date.now() - Date.parse(state.querySelector("time").dateTime)) / 1000, 0);
  if (age > runningFor) continue;
  const toGo = age < high ? `; ${[low, high].map((time) => UNITS.duration(Math.ceil(Math.max(time - age, 0)))).join(" to ")} to go` : "";
  state.textContent = `Running, heard ${UNITS.duration(Math.round(age))} ago${left}${toGo}.`;
}

// A scheduled build may have stopped, which only the reader's clock can show.
for (const moment of document.querySelectorAll("time[data-age]")) {
  const age = (Date.now() - Date.parse(moment.dateTime)) / 1000;
  if (age > 0) moment.after(` (${readable(age, "duration")} ago)`);
}

// A table that scrolls sideways must be within reach of the keyboard.
for (const box of document.querySelectorAll(".scroll")) {
  if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
}
