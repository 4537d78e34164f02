// Ticking runs in a list to compare them.

const ticked = () => addressed().get("ticked")?.match(/\w+/g) ?? [];

function showTicks() {
  const bar = document.querySelector(".ticks");
  if (!bar) return;
  const ids = ticked();
  for (const box of document.getElementsByName("tick")) box.checked = ids.includes(box.value);
  const hint = (text) => element("span", { className: "quiet" }, text);
  const next = ids.length < 2 ? hint(ids.length ? "Tick another run to compare the two." : "Tick runs to compare them.")
    : element("a", { href: `${bar.dataset.compare}#runs=${ids}` }, `Compare ${ids.length} runs`);
  bar.replaceChildren(next, ...(ids.length ? [button("Clear ticks", () => keepTicks([]))] : []));
}

function keepTicks(ids) {
  amendAddress({ ticked: ids.join() });
  showTicks();
}

if (document.querySelector(".ticks")) {
  addEventListener("change", ({ target }) => {
    if (target.name !== "tick") return;
    const others = ticked().filter((id) => id !== target.value);
    keepTicks(target.checked ? [...others, target.value] : others);
  });
  for (const event of ["pageshow", "hashchange"]) addEventListener(event, showTicks);
  showTicks();
}
