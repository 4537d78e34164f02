// A comparison in sentences, as answers/compare_words.py says it in the terminal. A test holds the two to the same text.

const NO_CHANCE = 99;
const TIE = 0.01;
const MOST_NAMED = 3;

function exactDuration(seconds, like = seconds) {
  const size = Math.abs(like);
  const [unit, name] = size < 1000 ? [1, "s"] : size < 7200 ? [60, "min"] : [3600, "h"];
  const decimals = size > 0 && size < 0.1 ? 3 : size / unit < (unit === 1 ? 1 : 10) ? 2 : size / unit < 100 ? 1 : 0;
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay: "negative" };
  return `${(seconds / unit).toLocaleString("en-US", digits)} ${name}`;
}

const andList = (items) => [items.slice(0, -1).join(", "), ...items.slice(-1)].filter(Boolean).join(" and ");

function shortNames(runs) {
  const prefix = `${runs[0].project} `;
  const rests = runs.map(({ label }) => (label.startsWith(prefix) ? label.slice(prefix.length) : ""));
  return rests.every((rest) => rest && !/^(\d{4}-|#)/.test(rest)) ? rests : runs.map(({ label }) => label);
}

function sayAnswer(runs) {
  const [[first, ...others], time] = [runs, exactDuration];
  const peers = others.filter((run) => run.standing === first.standing && run.race_s !== null);
  const rival = peers.findLast((run) => run.work === first.work) ?? peers.at(-1);
  const isFinished = first.completion === "finished";
  if (first.standing === NO_CHANCE) return ["None of these runs finished its work."];
  if (!rival) return [`${first.name} ${isFinished ? "is the only run that finished its work" : "got furthest"}, in ${time(first.finish_s)}.`];
  let times = `${time(first.race_s)} against ${time(rival.race_s)}`;
  if (first.is_startup_equal) {
    times += ` from first dispatch to last result, after an equal start-up of ${time(first.startup_s)}`;
  } else if (first.makespan_s && rival.makespan_s) {
    times += ` (${time(first.makespan_s)} against ${time(rival.makespan_s)} from the first dispatch)`;
  }
  const caveat = first.work === rival.work ? "" : ", but with other work";
  if (rival.behind_s <= TIE * rival.race_s) return [`${first.name} and ${rival.name} took the same time${caveat}: ${times}.`];
  const lead = `${first.name} ${isFinished ? "finished" : "ended"} ${time(rival.behind_s)} sooner than ${rival.name}`;
  const slowest = rival.place > 2 ? `, the slowest${rival === peers.at(-1) ? "" : " with the same work"}` : "";
  return [`${lead}${slowest}${caveat}: ${times}${saySplit(rival)}.`, ...sayCauses(first, rival)];
}

function saySplit(rival) {
  if (rival.task_behind_s === null) return "; the records do not say where the difference lies";
  const parts = TIME_PARTS.map(([, column, name]) => [rival[column] ?? 0, name]).sort(([a], [b]) => b - a);
  const large = parts.filter(([seconds]) => Math.abs(seconds) >= 0.05 * rival.behind_s);
  const rest = large.reduce((left, [seconds]) => left - seconds, rival.behind_s);
  if (Math.abs(rest) >= TIE * rival.behind_s) large.push([rest, "the rest"]);
  const behind = large.filter(([seconds]) => seconds > 0).map(([seconds, name]) => `${name} (${exactDuration(seconds)})`);
  const ahead = large.filter(([seconds]) => seconds < 0).map(([seconds, name]) => `${exactDuration(-seconds)} in ${name}`);
  return `; the difference lies in ${andList(behind)}${ahead.length ? `, less ${andList(ahead)}` : ""}`;
}

function sayCauses(first, rival) {
  const exceeds = (one, other) => one && other && one > 1.2 * other;
  const told = [
    exceeds(rival.mean_task_s, first.mean_task_s) && `tasks took ${exactDuration(rival.mean_task_s)} each, against ${exactDuration(first.mean_task_s)}`,
    exceeds(first.tasks_at_once, rival.tasks_at_once) && `${UNITS.count(rival.tasks_at_once)} ran at once, against ${UNITS.count(first.tasks_at_once)}`,
  ].filter(Boolean);
  const shared = first.findings.map(({ rule }) => rule);
  const own = rival.findings.find(({ rule, concern }) => concern !== "advice" && !shared.includes(rule));
  return [
    told.length && `In ${rival.name}, ${told.join("; ")}.`,
    own && `Found in ${rival.name} and not in ${first.name}: ${own.title}.`,
  ].filter(Boolean);
}

function sayCaveats(runs) {
  const short = runs.filter((run) => run.shortfall).reverse();
  const opening = ({ name, completion }) => ({ failed: `${name} failed:`, incomplete: `${name} is incomplete:`, finished: `In ${name},` })[completion];
  const told = short.slice(0, MOST_NAMED).map((run) => `${opening(run)} ${run.shortfall}.`);
  const more = short.length - MOST_NAMED;
  if (more > 0) told.push(`Tasks did not succeed in ${UNITS.count(more)} more run${more === 1 ? "" : "s"}.`);
  const differences = [];
  const counts = runs.map((run) => run.tasks_set);
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  if (most > fewest * (1 + TIE)) {
    differences.push(`they had ${runs.length === 2 ? counts.map(UNITS.count).join(" against ") : [fewest, most].map(UNITS.count).join(" to ")} tasks`);
  }
  const kinds = runs.map((run) => run.task_kinds).filter(Boolean);
  const odd = [...new Set(kinds.flat())].filter((kind) => !kinds.every((its) => its.includes(kind))).sort();
  if (odd.length) {
    const names = [...odd.slice(0, MOST_NAMED).map((kind) => `“${kind}”`), ...(odd.length > MOST_NAMED ? ["others"] : [])];
    differences.push(`not all have tasks of the ${odd.length === 1 ? "category" : "categories"} ${andList(names)}`);
  }
  return differences.length ? [...told, `The runs did not do the same work: ${differences.join(", and ")}.`] : told;
}

function sayScaling(sizes) {
  const [smallest, knee, largest] = [sizes[0], sizes.findLast((size) => size.pays), sizes.at(-1)];
  const room = `room for ${UNITS.count(knee.pool_size)} tasks at once`;
  const step = (start, end) =>
    `from ${UNITS.count(start.pool_size)} to ${UNITS.count(end.pool_size)} the makespan goes from ${exactDuration(start.makespan_s)} to ${exactDuration(end.makespan_s)}`;
  if (knee !== largest) return `More workers stop paying at ${room}: ${step(knee, largest)}.`;
  return `More workers still pay with ${room}: ${step(smallest, knee)}, at an efficiency of ${UNITS.percent(knee.efficiency)}.`;
}
