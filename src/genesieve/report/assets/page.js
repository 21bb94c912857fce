const collator = new Intl.Collator("en", { numeric: true });

// Cells with nothing to sort by go last in both directions.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const numeric = heading.classList.contains("number");
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";

  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    const text = cell.textContent.trim();
    const key = numeric ? Number(cell.dataset.value ?? text) : text;
    return { row, key, missing: text === "" || Number.isNaN(key) };
  });
  const compare = numeric ? (a, b) => a - b : collator.compare;
  keyed.sort((a, b) => (a.missing || b.missing ? a.missing - b.missing : sign * compare(a.key, b.key)));
  for (const { row } of keyed) body.append(row);
}

// A row stays if it has every word of the query.
function search(input) {
  const block = input.closest(".table");
  const words = input.value.toLowerCase().split(/\s+/);
  const rows = Array.from(block.querySelector("tbody").rows);
  for (const row of rows) {
    const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  block.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
}

document.addEventListener("click", ({ target }) => target.closest("th") && sortBy(target.closest("th")));
document.addEventListener("input", ({ target }) => search(target));
window.addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((part) => (part.open = true)));
