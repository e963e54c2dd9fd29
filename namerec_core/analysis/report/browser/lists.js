// Searching, filtering and sorting.

const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ" };

/** Without case, accents and apostrophes. */
function fold(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’]/g, "");
  return plain.replace(/[øłđðħıßæœþς]/g, (letter) => PLAIN_LETTERS[letter]);
}

const wordsOf = (query) => fold(query).split(/[\s,;]+/).filter(Boolean);

/** The rows that have every word of the query in one of their texts. */
function matching(rows, query, textsOf) {
  const words = wordsOf(query);
  if (!words.length) return rows;
  return rows.filter((row) => {
    row.searchText ??= fold(textsOf(row).flat().join(" "));
    return words.every((word) => row.searchText.includes(word));
  });
}

/** Rows without a value come last either way. */
function sortedBy(rows, valueOf, isDescending) {
  const keyed = rows.map((row) => {
    const value = valueOf(row);
    return { row, key: typeof value === "string" ? fold(value) : value };
  });
  const sign = isDescending ? -1 : 1;
  keyed.sort((a, b) => (a.key == null) - (b.key == null) || sign * ((a.key > b.key) - (a.key < b.key)));
  return keyed.map(({ row }) => row);
}

/** A column is {label, cell}; with `value` it can be sorted by. On a phone each row becomes a card. */
function table(columns, rows, header = (column) => h("th", { class: column.isNumber ? "n" : null }, column.label)) {
  const cell = (column, row) => h("td", { "data-label": column.label, class: column.isNumber ? "n" : null }, column.cell(row));
  return h("table",
    h("thead", h("tr", columns.map(header))),
    h("tbody", rows.map((row) => h("tr", columns.map((column) => cell(column, row))))));
}

const numberColumn = (label, value) => ({ label, value, isNumber: true, cell: (row) => numeral(value(row)) });

/**
 * The main list of a view: a table of `columns`, or else a `card` for each row.
 * `filters` are {key: [label, test]}. It has a search box of its own if `textsOf` is given.
 */
async function browser({ rows, noun, columns, card, filters = {}, textsOf, find, atOnce = 50 }) {
  const [chips, status, results] = [h("div.chips"), h("p.status", { role: "status" }), h("div.results")];
  let latest;

  const change = async (options) => {
    const focused = document.activeElement.dataset.key;
    amendAddress({ n: "", ...options });
    await update();
    if (focused) [...element.querySelectorAll("[data-key]")].find((one) => one.dataset.key === focused)?.focus({ preventScroll: true });
  };

  const sortHeader = (sort) => (column) => {
    const key = column.label.toLowerCase();
    const [first, second] = column.isNumber ? [`-${key}`, key] : [key, `-${key}`];
    const direction = sort === key ? "ascending" : sort === `-${key}` ? "descending" : null;
    const button = h("button", { "data-key": `sort ${key}`, click: () => change({ sort: sort === first ? second : first }) }, column.label);
    return h("th", { class: column.isNumber ? "n" : null, "aria-sort": direction }, column.value ? button : column.label);
  };

  async function update() {
    const mine = (latest = address().options);
    results.setAttribute("aria-busy", true);
    const { q = "", show = "", sort = "", n } = mine;
    const found = find ? find(rows, q) : matching(rows, q, textsOf);
    const groups = Object.entries({ "": ["All", () => true], ...filters }).map(([key, [label, test]]) => ({ key, label, rows: found.filter(test) }));
    const chosen = groups.find((group) => group.key === show) ?? groups[0];
    const column = columns?.find((one) => one.value && one.label.toLowerCase() === sort.replace(/^-/, ""));
    const ordered = column ? sortedBy(chosen.rows, column.value, sort.startsWith("-")) : chosen.rows;
    const shown = ordered.slice(0, Number(n) || atOnce);
    const list = columns ? table(columns, shown, sortHeader(sort)) : h("ul.rows", await Promise.all(shown.map(card)));
    if (mine !== latest) return;
    results.removeAttribute("aria-busy");

    const offered = groups.filter((group) => !group.key || group.rows.length || group === chosen);
    fill(chips, offered.length > 1 && offered.map(({ key, label, rows }) =>
      h("button", { "data-key": `show ${key}`, "aria-pressed": key === chosen.key, click: () => change({ show: key }) }, label, h("span.n", numeral(rows.length)))));
    fill(status, shown.length < ordered.length && `${numeral(shown.length)} of `, counted(ordered.length, ...noun), q && ` for “${q}”`);
    fill(results,
      shown.length ? list : nothing("Nothing matches."),
      shown.length < ordered.length && h("button.more", { "data-key": "more", click: () => change({ n: shown.length + 2 * atOnce }) }, "Show more"));
  }

  const label = `Search ${noun[1] ?? `${noun[0]}s`}`;
  const box = textsOf && h("input", { type: "search", placeholder: label, "aria-label": label, value: address().options.q, input: () => change({ q: box.value }) });
  const element = h("div.browser", h("div.tools", box, chips), status, results);
  await update();
  return element;
}

/** A list within a page, of which only the start is shown at first. */
function folded(rows, show, n = 10) {
  const list = h("ul.rows", rows.slice(0, n).map(show));
  const showAll = () => {
    for (const row of rows.slice(n)) list.append(show(row));
    list.children[n].querySelector("a, button")?.focus({ preventScroll: true });
    more.remove();
  };
  const more = h("button.more", { click: showAll }, `Show all ${numeral(rows.length)}`);
  return [list, rows.length > n && more];
}
