// Sorts a table by any heading, and filters a long one.

const MIN_ROWS_TO_FILTER = 6;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * The number that an entry such as "−1,204.5% (…)" begins with, or NaN.
 * @param {string} text
 */
function leadingNumber(text) {
  return parseFloat(text.replaceAll(",", "").replaceAll("−", "-").replace(/^[<±\s]+/, ""));
}

/**
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 */
function sortBy(body, heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement?.children ?? []) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const keyed = [...body.rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent ?? "";
    return { row, text, number: heading.classList.contains("number") ? leadingNumber(text) : NaN };
  });
  // Entries that are no numbers go last, either way.
  keyed.sort(
    (a, b) =>
      Number(isNaN(a.number)) - Number(isNaN(b.number)) ||
      sign * (a.number - b.number || collator.compare(a.text, b.text)),
  );
  body.append(...keyed.map(({ row }) => row));
}

/** @param {HTMLTableSectionElement} body */
function filterOf(body) {
  const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter rows" });
  input.ariaLabel = input.placeholder;
  /** @param {string} text */
  const plain = (text) => text.toLowerCase().replaceAll("−", "-");
  input.addEventListener("input", () => {
    const words = plain(input.value).split(" ");
    for (const row of body.rows) {
      const text = plain([...row.cells].map((cell) => cell.textContent).join(" "));
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  return input;
}

for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0];
  for (const heading of body.rows.length > 1 ? table.querySelectorAll("th") : []) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(body, heading));
    heading.append(button);
  }
  if (body.rows.length >= MIN_ROWS_TO_FILTER) table.parentElement?.before(filterOf(body));
}
