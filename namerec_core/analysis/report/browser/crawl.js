// What the runs did: changes, inputs that gave no page, the names as the models read them, and the runs themselves.

const SUBJECTS = { person: ["person", "people"], work: ["work"], position: ["position"], degree: ["degree"], advising: ["advising tie"] };
const CHANGE_TONES = { came: "good", went: "bad", merged: "accent", split: "warn" };

const changeInWords = ({ subject, change, n }) => `${counted(n, ...(SUBJECTS[subject] ?? [subject]))} ${change}`;

function whenChanged() {
  const isOld = counts.last_graph_run > counts.changed_by;
  return `${isOld ? "The latest run changed nothing. These are from" : "From"} the run of ${counts.changed_at} UTC.`;
}

function changedThing({ subject, change, id, other_id, description }) {
  description ??= "(forgotten)";
  if (subject === "work") {
    const now = change === "merged" ? other_id : id;
    return change === "went" ? description : h("a", { href: addressOf("works", { q: now }) }, description);
  }
  const here = (one) => peopleById.has(one) && personLink(one);
  if (subject !== "person") return [description, h("small", joined([here(id), here(other_id)], " · "))];
  return [peopleById.has(id) ? personLink(id, description) : description, here(other_id) && [change === "merged" ? " into " : " from ", here(other_id)]];
}

async function changesView() {
  if (!counts.changes) return [heading("Changes"), nothing("No changes have been recorded in these tables.")];
  const filter = ({ subject, change }) => [`${subject}-${change}`, [capital(changeInWords({ subject, change }).trim()), (row) => row.subject === subject && row.change === change]];
  return [
    heading("Changes", whenChanged(), " ", h("code", "namerec changes"), " lists earlier ones."),
    leftOut("changes"),
    await browser({
      rows: await block("changes"),
      noun: ["change"],
      textsOf: (row) => [row.description, nameOf(row.id)],
      filters: Object.fromEntries(summary.change_counts.map(filter)),
      columns: [
        { label: "What", cell: changedThing, value: (row) => row.description },
        { label: "Kind", cell: (row) => row.subject, value: (row) => row.subject },
        { label: "Change", cell: (row) => badge(row.change, CHANGE_TONES[row.change]), value: (row) => row.change },
      ],
    }),
  ];
}

async function inputsView() {
  const rows = await block("inputs");
  const kinds = [...new Set(rows.map((row) => row.kind))].map((kind) => [kind, [inWords(kind), (row) => row.kind === kind]]);
  return [
    heading("Rejects and skipped files", "A reject should have been a page, and gave no result. A skipped file, such as a PDF or an image, is no page."),
    leftOut("inputs"),
    !rows.length ? nothing("Nothing was rejected or skipped.") : await browser({
      rows,
      noun: ["input"],
      textsOf: (row) => [row.url, row.source, row.kind, row.detail],
      filters: { rejected: ["All rejects", (row) => row.outcome === "rejected"], ...Object.fromEntries(kinds) },
      columns: [
        { label: "Input", cell: (row) => [row.url && outLink(row.url), h("small", row.source)], value: (row) => row.url ?? row.source },
        { label: "Outcome", cell: (row) => badge(row.outcome, row.outcome === "rejected" ? "bad" : "plain"), value: (row) => row.outcome },
        { label: "Why", cell: (row) => [inWords(row.kind), h("small", row.detail)], value: (row) => row.kind },
      ],
    }),
  ];
}

async function namesView() {
  const [forms, confidence, unsure] = await Promise.all(["forms", "confidence", "unsure_names"].map(block));
  const row = (name) => h("li",
    h("span.year", percent(name.confidence)),
    h("div.body", inContext(name)),
    name.person_id ? personLink(name.person_id) : h("span.note", "not taken as a person"));
  return [
    heading("Names", `${counted(counts.names, "name")}, as the models read them on the pages.`),
    h("div.columns",
      section("forms", "Commonest forms", bars(forms, (form) => [form.label.replaceAll("_Initial", " (initial)"), h("small", form.example)])),
      section("confidence", "By confidence", bars(confidence, (band) => band.label))),
    section("unsure", "The least sure", folded(unsure, row, 20)),
  ];
}

const nFallbacks = summary.fallbacks.reduce((sum, { n }) => sum + n, 0);

function fallbackInWords() {
  const reasons = summary.fallbacks.map(({ reason, n }) => `${numeral(n)} ${reason}`).join(", ");
  const share = ((100 * nFallbacks) / (counts.extractions || 1)).toFixed(1);
  return `CogNN read ${share}% of the pages in place of the chosen model${reasons && ": "}${reasons}.`;
}

function runsView() {
  const tones = { succeeded: "good", running: "accent" };
  const pages = ["seen", "processed", "unchanged", "rejected", "fallback"].map((what) => numberColumn(what === "seen" ? "Pages" : capital(what), (run) => run[`pages_${what}`]));
  return [
    heading("Latest runs", fallbackInWords()),
    table([
      { label: "Stage", cell: (run) => [run.stage, run.model && h("small", run.model)] },
      { label: "Started (UTC)", cell: (run) => run.started },
      { label: "Status", cell: (run) => badge(run.status, tones[run.status] ?? "bad") },
      numberColumn("Seconds", (run) => run.seconds),
      ...pages,
    ], summary.latest_runs),
  ];
}
