// Numbers as people say them, in charts and tables. report/readable.py and sql/macros/units.sql say them the same way.

const UNKNOWN = "–";
const DURATIONS = [[2 * 86400, 86400, "d"], [7200, 3600, "h"], [120, 60, "min"], [0.1, 1, "s"], [0, 1e-3, "ms"]];
const BYTES = [[999.5e9, 1e12, "TB"], [999.5e6, 1e9, "GB"], [999.5e3, 1e6, "MB"], [999.5, 1e3, "kB"], [0, 1, "B"]];
const MEMORY = [[2 ** 20, 2 ** 20, "TB"], [2 ** 10, 2 ** 10, "GB"], [0, 1, "MB"]];
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

// A shade further from zero, so that a half rounds up whatever does the rounding.
const pastHalf = (value) => value * (1 + 1e-15);
const isoTime = (time) => new Date(time).toISOString().replace("T", " ");

function scaled(value, units) {
  const [, unit, name] = units.find(([least]) => Math.abs(value) >= least);
  return `${UNITS.number(value / unit)} ${name}`;
}

const UNITS = {
  text: String,
  count: (value) => WHOLE.format(pastHalf(value)),
  number(value) {
    if (Math.abs(value) >= 9.95) return UNITS.count(value);
    return Math.abs(value) < 0.0001 ? "0" : String(Number(pastHalf(value).toPrecision(2)));
  },
  percent(share) {
    if (share > 0 && share < 0.0005) return "<0.1%";
    if (share >= 0.9995 && share < 1) return ">99.9%";
    const isNearEnd = Math.abs(share) < 0.0995 || (share > 0.994 && share < 1);
    return `${isNearEnd ? Math.round(pastHalf(1000 * share)) / 10 : UNITS.count(100 * share)}%`;
  },
  duration: (seconds) => (seconds ? scaled(seconds, DURATIONS) : "0 s"),
  hours: (hours) => (hours === 0 || hours >= 1 ? `${UNITS.number(hours)} h` : UNITS.duration(3600 * hours)),
  bytes: (bytes) => scaled(bytes, BYTES),
  memory: (megabytes) => scaled(megabytes, MEMORY),
  instant: (time) => isoTime(time).slice(0, 19),
  time: (time) => isoTime(time).slice(0, 16),
  elapsed: (ms) => Math.floor(ms / 3600e3) + isoTime(ms).slice(13, 23).replace(".000", ""),
  day: (time) => isoTime(time).slice(0, 10),
  month: (time) => isoTime(time).slice(0, 7),
  system: (name) => ({ work_queue: "Work Queue", taskvine: "TaskVine" })[name] ?? name,
  words: (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " "),
  // A mark on a time axis says only what sets it apart from its neighbours.
  tick(time) {
    const clock = isoTime(time).slice(11, 23).replace(/(:00)?\.000$/, "");
    if (clock !== "00:00") return clock;
    const year = UNITS.day(time).endsWith("-01-01") ? "numeric" : undefined;
    return new Date(time).toLocaleDateString("en-US", { timeZone: "UTC", year, month: "short", day: "numeric" });
  },
};

// Where to mark an axis from 0 to `top`, so that the marks are round in the unit in which they will be said.
function roundTicks([, top], unit) {
  const [, size] = (unit === "duration" ? DURATIONS : MEMORY).find(([least]) => top >= least) ?? [0, 1];
  const power = size * 10 ** Math.floor(Math.log10(top / size / 5));
  const step = power * [1, 2, 5, 10].find((times) => top / (power * times) < 6);
  return step ? Array.from({ length: Math.floor(top / step) + 1 }, (_, place) => place * step) : [0];
}

function readable(value, unit) {
  return value === null || value === undefined || (typeof value === "number" && !Number.isFinite(value)) ? UNKNOWN : UNITS[unit](value);
}
