// What a reader has chosen on a page is kept after the # of its address, so that it outlasts a reload and Back.

const addressed = () => new URLSearchParams(location.hash.slice(1));

// Sets some parameters of the address, and leaves the others. An empty value removes one.
function amendAddress(changes) {
  const kept = [...addressed()].filter(([name, value]) => value && !(name in changes));
  const wanted = new URLSearchParams([...kept, ...Object.entries(changes).filter(([, value]) => value)]);
  history.replaceState(history.state, "", `#${String(wanted).replaceAll("%2C", ",").replaceAll("%3A", ":")}`);
}

// Following the link would put #main in place of all that.
document.querySelector(".skip").onclick = (event) => {
  event.preventDefault();
  Object.assign(document.querySelector("main"), { tabIndex: -1 }).focus();
};
