// A work wherever it is listed, and the list of all works.

const workCorrection = (relation, work, value = "") => correction(relation, { id_a: work.id, name_a: work.title, value });
const correctedValue = (work, field) => answerTo(workCorrection(field, work))?.value ?? String(work[field] ?? "");

function editWork(work) {
  openDialog("Correct this work", (close) => {
    const boxes = {
      title: h("textarea", { rows: 3, required: "" }, correctedValue(work, "title")),
      year: h("input", { inputmode: "numeric", pattern: "(1[0-9]|20)[0-9]{2}", title: "A year such as 2021", required: work.year ? "" : null, value: correctedValue(work, "year") }),
    };
    const submit = (event) => {
      event.preventDefault();
      for (const [field, box] of Object.entries(boxes)) {
        const value = box.value.trim().replace(/\s+/g, " ");
        if (/[\p{L}\p{N}]/u.test(value) && value !== correctedValue(work, field)) choose([workCorrection(field, work, value)]);
      }
      close();
    };
    return h("form", { submit },
      work.words && quotation(work),
      h("label", "Title", boxes.title), h("label", "Year", boxes.year), h("button.primary", "Apply"));
  });
}

function byline(work, selfId) {
  const named = (ids) => joined(ids.map((id) => (id === selfId ? h("strong", nameOf(id)) : personLink(id))), ", ");
  const shown = work.authors.filter((id, place) => place < 10 || id === selfId);
  const nOthers = work.n_authors - shown.length;
  const rest = nOthers > 0 ? ` and ${numeral(nOthers)} more` : work.authors_truncated && " et al.";
  const parts = joined([shown.length && [named(shown), rest], work.editors.length && ["edited by ", named(work.editors)]], "; ");
  return h("p.byline", parts.length ? parts : badge("no authors", "warn"));
}

function workRow(work, selfId) {
  const field = (name, element, missing) => live(element, () => {
    const value = correctedValue(work, name);
    fill(element, value || missing).classList.toggle("corrected", value !== String(work[name] ?? ""));
  });
  const words = h("div", { hidden: "" }, work.words && quotation(work));
  const reveal = ({ target }) => target.setAttribute("aria-expanded", !words.toggleAttribute("hidden"));
  return h("li.work",
    field("year", h("span.year"), badge("no year", "warn")),
    h("div.body",
      h("p", field("title", h("span.title")), " ", doubt(work.confidence)),
      byline(work, selfId),
      h("p.note", joined([
        work.venue && h("i", work.venue),
        work.kind,
        work.doi && outLink(`https://doi.org/${encodeURIComponent(work.doi).replaceAll("%2F", "/")}`, "DOI"),
        work.arxiv_id && outLink(`https://arxiv.org/abs/${encodeURI(work.arxiv_id)}`, "arXiv"),
        work.n_citations > 1 && `listed ${work.n_citations} times`,
        work.words && h("button.plain", { "aria-expanded": false, click: reveal }, "as on its page"),
      ], " · ")),
      words),
    actions(h("button", { click: () => editWork(work) }, "Correct…"), toggle("Not a work", "strike", [workCorrection("not_a_work", work)])));
}

const allWorks = remembered(async () => {
  const works = await workRecords([...Array(counts.chosen_works).keys()]);
  return works.sort((a, b) => (b.year ?? 0) - (a.year ?? 0));
});

async function worksView() {
  return [
    heading("Works", "Each publication once, however many pages list it. The newest are first."),
    leftOut("works"),
    await browser({
      rows: await allWorks(),
      noun: ["work"],
      textsOf: (work) => [work.title, work.venue, work.year, work.doi, work.id, work.authors.map(nameOf)],
      filters: {
        undated: ["No year", (work) => work.year == null],
        doubtful: ["Doubtful", (work) => work.is_doubtful],
        authorless: ["No authors", (work) => !work.authors.length && !work.editors.length],
      },
      card: (work) => workRow(work),
    }),
  ];
}
