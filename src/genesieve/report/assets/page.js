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

// As in the TSV files, a leading apostrophe stops a spreadsheet from running a name as a formula.
const asText = (text) => (/^(?![-+][0-9.]+$)[-+=@]./s.test(text) ? `'${text}` : text);

function asTsv(table) {
  const field = (cell) => {
    const text = asText(cell.textContent.trim().replace(/\s+/g, " "));
    return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return Array.from(table.rows, (row) => Array.from(row.cells, field).join("\t") + "\n").join("");
}

function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

async function copy(button, text) {
  const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  button.textContent = copied ? "Copied" : "The browser refused; use Download";
  setTimeout(() => (button.textContent = "Copy"), 2500);
}

function press(button) {
  const { do: action, name, genes } = button.dataset;
  if (action === "list") return save(`${name}.txt`, genes.split("\n").map(asText).join("\n") + "\n");
  const block = button.closest(".table");
  const text = asTsv(block.querySelector("table"));
  return action === "copy" ? copy(button, text) : save(`${block.dataset.name}.tsv`, text);
}

// Paper cannot scroll, so a table is printed in parts that fit, each with the first column.
const LETTERS_ACROSS = 110;

function splitForPrint(table) {
  const widths = Array.from(table.rows[0].cells, () => 6);
  for (const cell of table.querySelectorAll("th, td")) {
    const longest = Math.max(...cell.textContent.split(/\s+/).map((word) => word.length));
    widths[cell.cellIndex] = Math.max(widths[cell.cellIndex], longest + 2, cell.matches(".prose") ? 24 : 0);
  }
  const parts = [[0]];
  for (let column = 1; column < widths.length; column++) {
    const needed = [...parts.at(-1), column].reduce((sum, own) => sum + widths[own], 0);
    if (needed > LETTERS_ACROSS && parts.at(-1).length > 1) parts.push([0]);
    parts.at(-1).push(column);
  }
  for (const columns of parts) {
    const part = table.cloneNode(true);
    const unwanted = Array.from(part.querySelectorAll("th, td")).filter((cell) => !columns.includes(cell.cellIndex));
    unwanted.forEach((cell) => cell.remove());
    part.className = widths[0] + widths[columns.at(-1)] > LETTERS_ACROSS ? "part" : "part fits";
    table.before(part);
  }
  table.className = "whole";
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("th")) sortBy(target.closest("th"));
  else if (target.dataset.do) press(target);
});
document.addEventListener("keydown", ({ target, key }) => key === "Enter" && target.matches("th") && sortBy(target));
document.addEventListener("input", ({ target }) => search(target));
window.addEventListener("beforeprint", () => {
  document.querySelectorAll("details:not([open])").forEach((part) => (part.open = true, part.dataset.shut = ""));
  document.querySelectorAll("table:not([class])").forEach(splitForPrint);
});
window.addEventListener("afterprint", () => {
  document.querySelectorAll("[data-shut]").forEach((part) => (part.open = false, delete part.dataset.shut));
  document.querySelectorAll("table.part").forEach((part) => part.remove());
  document.querySelectorAll("table.whole").forEach((table) => table.removeAttribute("class"));
});
