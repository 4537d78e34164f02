// A button with data-csv saves that dataset whole, however few of its rows the page's table shows.

for (const saver of document.querySelectorAll("button[data-csv]")) {
  const { csv, file } = saver.dataset;
  saver.onclick = () => saveCsv(file, DATASETS[csv].columns, DATASETS[csv].times, records(csv));
}
