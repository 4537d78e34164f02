// A static site cannot query, so this works out for the chosen runs what the macros of sql/macros/compare_runs.sql give.
// Each run's own figures come ready from the warehouse. A test holds the two to the same results.

const TIME_PARTS = [
  ["startup_s", "startup_behind_s", "start-up"],
  ["staging_part_s", "staging_behind_s", "staging"],
  ["task_part_s", "task_behind_s", "task time"],
  ["failure_part_s", "failure_behind_s", "failures"],
  ["idle_part_s", "idle_behind_s", "idle cores"],
  ["tail_s", "tail_behind_s", "the tail"],
];

const inOrderOf = (...keys) => (one, other) => keys.map((key) => (key(one) > key(other)) - (key(one) < key(other))).find(Boolean) ?? 0;

function medianOf(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

// Cuts a sorted list wherever an item is not like the one before.
function groupsOfLike(items, isLike) {
  const groups = [];
  items.forEach((item, place) => (place && isLike(items[place - 1], item) ? groups.at(-1).push(item) : groups.push([item])));
  return groups;
}

function compareRuns(chosen, limits) {
  const isKnown = (column) => chosen.every((run) => run[column] !== null);
  const startups = chosen.map((run) => run.startup_s);
  const isStartupEqual = isKnown("startup_s") && Math.min(...startups) >= Math.max(...startups) * (1 - limits.same);
  const undetailed = (run) => ({
    staging_part_s: null,
    idle_part_s: null,
    task_part_s: run.task_part_s === null ? null : run.task_part_s + run.staging_part_s + run.idle_part_s,
  });
  const runs = chosen.map((run) => ({
    ...run,
    ...(isKnown("staging_part_s") ? {} : undetailed(run)),
    is_startup_equal: isStartupEqual,
    race_s: isStartupEqual ? run.makespan_s : run.finish_s,
  }));

  const kinds = (run) => (isKnown("task_kinds") ? run.task_kinds.join("\0") : "");
  runs.sort(inOrderOf(kinds, (run) => run.tasks_set));
  groupsOfLike(runs, (before, run) => kinds(before) === kinds(run) && run.tasks_set <= before.tasks_set * (1 + limits.same))
    .forEach((group, number) => group.forEach((run) => (run.work = number + 1)));

  const [first] = runs.sort(inOrderOf((run) => run.standing, (run) => run.race_s ?? Infinity, (run) => run.run_id));
  const behind = (run, column) => (run[column] === null || first[column] === null ? null : run[column] - first[column]);
  runs.forEach((run, place) => {
    Object.assign(run, { place: place + 1, behind_s: behind(run, "race_s") });
    for (const [own, lead] of TIME_PARTS) run[lead] = isStartupEqual && own === "startup_s" ? 0 : behind(run, own);
  });
  return runs;
}

function differsMuch(column, run, first, limits) {
  const least = column === "bytes_per_task" ? 1e6 : 0;
  const [low, high] = [run[column], first[column]].map((value) => Math.max(value, least)).sort((a, b) => a - b);
  if (run[column] === null || first[column] === null) return false;
  return column === "manager_busy_share" ? high - low >= 0.25 : high > low * limits.change;
}

// For each work that ran on several pool sizes, a row for each size.
function compareScaling(runs, limits) {
  const finished = runs.filter((run) => run.standing === 0 && run.pool_size > 0 && run.makespan_s > 0);
  finished.sort(inOrderOf((run) => run.work, (run) => run.pool_size, (run) => run.run_id));
  const isRepeat = (before, run) => run.pool_size <= before.pool_size * (1 + limits.same_pool);
  const works = groupsOfLike(finished, (before, run) => before.work === run.work).map((ofWork) => groupsOfLike(ofWork, isRepeat));
  const cores = (repeats) => Math.max(...repeats.map((run) => run.peak_cores));
  const isOnePool = (groups) => {
    const known = groups.map(cores).filter(Boolean);
    return known.length > 0 && Math.max(...known) <= Math.min(...known) * limits.change;
  };
  return works.filter((groups) => groups.length > 2 || (groups.length === 2 && !isOnePool(groups))).map((groups) => {
    const sizes = groups.map((repeats) => {
      const times = repeats.map((run) => run.makespan_s);
      const pool_size = medianOf(repeats.map((run) => run.pool_size));
      return { repeats, pool_size, makespan_s: medianOf(times), least_s: Math.min(...times), greatest_s: Math.max(...times) };
    });
    const gain = (before, size) => (before.makespan_s / size.makespan_s) ** (1 / Math.log2(size.pool_size / before.pool_size));
    const knee = sizes.findLastIndex((size, place) => place === 0 || gain(sizes[place - 1], size) >= limits.pays);
    return sizes.map((size, place) => ({ ...size, ...againstBase(size, sizes[0]), pays: place <= knee }));
  });
}

function againstBase({ pool_size, makespan_s, least_s, greatest_s }, base) {
  const speedup = (seconds) => (seconds ? base.makespan_s / seconds : null);
  const efficiency = (seconds) => (seconds ? (speedup(seconds) * base.pool_size) / pool_size : null);
  return {
    speedup: speedup(makespan_s),
    least_speedup: speedup(greatest_s),
    greatest_speedup: speedup(least_s),
    efficiency: efficiency(makespan_s),
    least_efficiency: efficiency(greatest_s),
    greatest_efficiency: efficiency(least_s),
  };
}

function compareCurves(sizes) {
  const [base] = sizes;
  const { work, name } = base.repeats[0];
  const point = (series, { pool_size, makespan_s, least_s = null, greatest_s = null }) => {
    const measures = { pool_size, makespan_s, least_s, greatest_s };
    return { work, name, series, ...measures, ...againstBase(measures, base) };
  };
  const model = sizes.flatMap((size) => size.repeats).findLast((run) => run.model)?.model;
  const predictions = model?.sizes.map((pool_size, place) => ({ pool_size, makespan_s: model.predicted_s[place] })) ?? [];
  return [
    ...sizes.map(({ pool_size }) => point("Ideal", { pool_size, makespan_s: (base.makespan_s * base.pool_size) / pool_size })),
    ...sizes.map((size) => point("Measured", size)),
    ...predictions
      .filter(({ pool_size }) => pool_size >= base.pool_size && pool_size <= 2 * sizes.at(-1).pool_size)
      .map((prediction) => point("Model", prediction)),
  ];
}
