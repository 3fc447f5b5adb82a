// Sorts a table by any heading, and filters a long one by any of its columns.

const MIN_ROWS_TO_FILTER = 6;
const collator = new Intl.Collator("en", { numeric: true });

/** @param {string} text */
const plain = (text) => text.trim().toLowerCase().replaceAll("−", "-");

/**
 * The number that an entry such as "−1,204.5% (…)" begins with, or NaN.
 * @param {string} text
 */
const leadingNumber = (text) => parseFloat(plain(text).replaceAll(",", "").replace(/^[<±\s]+/, ""));

/**
 * @param {HTMLTableSectionElement} body
 * @param {HTMLTableCellElement} heading
 */
function sortBy(body, heading) {
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement?.children ?? []) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const keyed = [...body.rows].map((row) => {
    const { textContent: text, dataset } = row.cells[heading.cellIndex];
    return { row, text, number: heading.classList.contains("number") ? Number(dataset.value ?? leadingNumber(text)) : NaN };
  });
  // Entries that are no numbers go last, either way.
  keyed.sort(
    (a, b) =>
      Number(isNaN(a.number)) - Number(isNaN(b.number)) ||
      sign * (a.number - b.number || collator.compare(a.text, b.text)),
  );
  body.append(...keyed.map(({ row }) => row));
}

/**
 * A column of numbers takes a number, alone or after <, <=, > or >=. Any other query must be in the
 * entry as it is typed, and never as a piece of a longer number.
 * @param {string} query
 * @param {boolean} isNumeric
 * @returns {(text: string) => boolean}
 */
function testOf(query, isNumeric) {
  const [, relation = "", digits = ""] = /^([<>]?=?)\s*([-+]?[\d,.]+)%?$/.exec(plain(query)) ?? [];
  const wanted = leadingNumber(digits);
  if (isNumeric && !isNaN(wanted)) {
    const signs = { "<": [-1], "<=": [-1, 0], ">": [1], ">=": [0, 1] }[relation] ?? [0];
    return (text) => signs.includes(Math.sign(leadingNumber(text) - wanted));
  }
  const words = plain(query).replace(/[^\p{L}\d\s]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  const pattern = new RegExp(words.replace(/^(?=\d)/, "(?<![\\d.-])") + (/\d$/.test(query.trim()) ? "(?!\\.?\\d)" : ""), "u");
  return (text) => pattern.test(plain(text));
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement[]} headings
 */
function addFilters(table, headings) {
  const rows = [...table.tBodies[0].rows];
  const status = Object.assign(document.createElement("p"), { className: "filtered", role: "status" });
  const inputs = headings.map(({ textContent }) =>
    Object.assign(document.createElement("input"), { type: "search", size: 1, placeholder: "filter", ariaLabel: `Filter by ${textContent}` }),
  );
  const filters = Object.assign(table.createTHead().insertRow(), { className: "filters" });
  inputs.forEach((input) => filters.insertCell().append(input));
  filters.addEventListener("input", () => {
    const used = inputs.flatMap(({ value }, column) => (value.trim() ? [{ value, column }] : []));
    const tests = used.map(({ value, column }) => testOf(value, headings[column].classList.contains("number")));
    for (const row of rows) row.hidden = !used.every(({ column }, place) => tests[place](row.cells[column].textContent));
    const terms = used.map(({ value, column }) => `${headings[column].textContent}: ${value}`).join("; ");
    status.textContent = terms && `Filtered to ${rows.filter((row) => !row.hidden).length} of ${rows.length} rows (${terms}).`;
  });
  table.parentElement?.after(status);
}

for (const table of document.querySelectorAll("table")) {
  const body = table.tBodies[0];
  const headings = [...table.querySelectorAll("th")].filter((th) => th.scope === "col");
  for (const heading of body.rows.length > 1 ? headings : []) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(body, heading));
    heading.append(button);
  }
  if (body.rows.length >= MIN_ROWS_TO_FILTER) addFilters(table, headings);
}
