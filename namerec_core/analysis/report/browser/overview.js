// The first screen. It needs only the summary, so it shows before anything is unpacked.

/** What needs a look, the gravest first, as [how many, tone, noun, what to know, where]. */
function concerns() {
  const latestOfStages = summary.latest_runs.filter((run, i, all) => all.findIndex((one) => one.stage === run.stage) === i);
  const failed = latestOfStages.filter((run) => ["failed", "interrupted"].includes(run.status));
  const flagged = (flag, noun) => [counts.site_flags?.[flag], "warn", noun, FLAGS[flag][1], `#sites?show=${flag}`];
  return [
    [failed.length, "bad", ["stage did not finish", "stages did not finish"], `${capital(failed.map((run) => run.stage).join(" and ") || "none")}: the last run failed or was interrupted.`, "#runs"],
    [counts.rejects, "bad", ["input was rejected", "inputs were rejected"], "Their names and works are not in the tables.", "#inputs?show=rejected"],
    [counts.duplicates, "warn", ["possible duplicate", "possible duplicates"], "Two people who may be one. Compare them side by side.", "#duplicates"],
    [counts.unsure_links, "warn", ["unsure link", "unsure links"], "Rows of your list that have candidates, but no sure match.", "#links?show=unsure"],
    flagged("no_owner", ["site without an owner", "sites without an owner"]),
    flagged("missed_works", ["site with missed works", "sites with missed works"]),
    flagged("not_the_author", ["site with mostly others' works", "sites with mostly others' works"]),
    flagged("unread_script", ["site with an unread script", "sites with an unread script"]),
    [counts.doubtful_people, "plain", ["doubtful person", "doubtful people"], "Under 50% sure: perhaps a place, a product or part of a title.", "#people?show=doubtful"],
    [counts.doubtful_works, "plain", ["doubtful work", "doubtful works"], "Under 50% sure that it is a publication with just this title.", "#works?show=doubtful"],
    [counts.undated_works, "plain", ["work without a year", "works without a year"], "Neither the citation nor a heading above it gave one.", "#works?show=undated"],
    [counts.skipped_pdfs, "plain", ["PDF was skipped", "PDFs were skipped"], "A CV or a list of publications in a PDF is not read.", "#inputs?show=PDF"],
    [nFallbacks, "plain", ["page went to the fallback", "pages went to the fallback"], fallbackInWords(), "#runs"],
  ].filter(([n]) => n);
}

function concernRow([n, tone, [one, many], about, href]) {
  return h("li", h("a", { href }, h(`span.figure.${tone}`, numeral(n)), h("span.body", h("strong", n === 1 ? one : many), h("small", about))));
}

function groupFigure({ people: [centre, ...others], ties, n_people }) {
  return h("figure",
    ringGraph(centre, others, ties),
    h("figcaption", `${others.length + 1} of ${counted(n_people, "person", "people")}, around `, personLink(centre.id, centre.name)));
}

function overviewView() {
  const totals = { pages: "#sites", sites: "#sites", names: "#names", people: "#people", works: "#works", collaborations: "#people" };
  const open = concerns();
  return [
    heading("Overview", h("code", summary.tables), " ", h("span.n", `as of ${summary.made_at} UTC`)),
    !summary.has_graph && h("aside.left-out", h("strong", "These tables have no finished graph. "), h("code", "namerec graph"), " finds their sites, people and works."),
    h("div.totals", Object.entries(totals).map(([what, href]) => h("a", { href }, h("strong", numeral(counts[what])), what))),
    leftOut(...Object.keys(LEFT_OUT)),
    section("concerns", "Needs a look", open.length ? h("ul.concerns", open.map(concernRow)) : nothing("Nothing stands out.")),
    counts.changes > 0 && section("changes", "What changed",
      h("p.note", whenChanged()),
      h("div.chips", summary.change_counts.map((row) => h("a", { href: `#changes?show=${row.subject}-${row.change}` }, changeInWords(row))))),
    h("div.columns",
      summary.top_people.length > 0 && section("top-people", "People with most works", bars(summary.top_people, ({ id, name }) => personLink(id, name))),
      summary.top_institutions.length > 0 && section("top-institutions", "Institutions with most people",
        bars(summary.top_institutions, ({ name }) => h("a", { href: addressOf("people", { q: name }) }, name)))),
    summary.groups.length > 0 && section("groups", "Largest groups of collaborators",
      h("p.note", counts.collaborations > 3000 && "By the 3,000 strongest collaborations. ", "A thicker line is a stronger tie."),
      h("div.columns", summary.groups.map(groupFigure))),
  ];
}
