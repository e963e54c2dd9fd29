// The list of sites, and a site's page.

const FLAGS = {
  no_owner: ["No owner", "It is no directory, yet nobody stands out as its owner."],
  missed_works: ["Missed works", "A list of publications seems to have given few works or none."],
  not_the_author: ["Others' works", "The owner is an author of under half of its works."],
  few_years: ["Years missing", "A quarter or more of its works have no year."],
  no_institution: ["No institution", "No page says where the owner works."],
  unread_script: ["Unread script", "It has text in a script that no model reads."],
};

const flagBadge = (flag) => badge(FLAGS[flag][0], flag === "no_institution" ? "plain" : "warn", FLAGS[flag][1]);
const siteTexts = (site) => [site.site, site.owner && nameOf(site.owner), site.institution];

async function sitesView() {
  return [
    heading("Sites", "A site is a host or a folder. Those with flags are first."),
    leftOut("sites"),
    await browser({
      rows: await block("sites"),
      noun: ["site"],
      textsOf: siteTexts,
      filters: Object.fromEntries(Object.entries(FLAGS).map(([flag, [label]]) => [flag, [label, (site) => site.flags.includes(flag)]])),
      columns: [
        { label: "Site", cell: (site) => [siteLink(site.site), site.kind !== "personal" && h("small", site.kind)], value: (site) => site.site },
        { label: "Owner", cell: (site) => site.owner && personLink(site.owner), value: (site) => site.owner && nameOf(site.owner) },
        { label: "Institution", cell: (site) => site.institution, value: (site) => site.institution },
        numberColumn("Pages", (site) => site.n_pages),
        numberColumn("Works", (site) => site.n_works),
        { ...numberColumn("No year", (site) => site.n_undated), cell: (site) => site.n_undated > 0 && numeral(site.n_undated) },
        { label: "Flags", cell: (site) => site.flags.map(flagBadge), value: (site) => site.number },
      ],
    }),
  ];
}

function pickOwner(site) {
  const setOwner = (cells) => choose([correction("owner", { url_a: site.url, ...cells })]);
  pickPerson({
    title: `Who owns ${site.site}?`,
    picked: (person) => setOwner(asB(person)),
    extra: (close) => h("button", { click: () => (close(), setOwner({})) }, "Nobody owns it"),
  });
}

function pickSameSite(site, sites) {
  pick({
    title: `Which site is one with ${site.site}?`,
    start: site.site.split("/")[0],
    find: (query) => matching(sites, query, siteTexts).filter((other) => other !== site),
    show: (other) => [h("strong", other.site), h("small", joined([other.owner && nameOf(other.owner), counted(other.n_pages, "page")], " · "))],
    picked: (other) => choose([correction("same_site", { url_a: site.url, url_b: other.url })]),
  });
}

function pageRow(page) {
  return h("li",
    h("div.body",
      h("p", h("span.title", page.title || "No title"), " ", page.has_missed_works && flagBadge("missed_works"), page.unread_scripts.map((script) => badge(`Unread ${script}`, "warn"))),
      h("p.note", outLink(page.url))),
    h("span.note.n", `${counted(page.n_names, "name")} · ${counted(page.n_works, "work")}`));
}

async function siteView(name) {
  const sites = await block("sites");
  const site = sites.find((one) => one.site === name);
  if (!site) return [heading("No such site"), nothing(`${name} is not in this report.`), leftOut("sites")];
  const { pages, works: numbers } = await record("site", site.number);
  const works = sortedBy(await workRecords(numbers), (work) => work.year != null);
  const part = (shown, total) => shown < total && h("p.note", `${numeral(shown)} of them are here.`);
  return [
    h("div.head",
      h("div.body", h("h1", name || "(no host)"), h("p.about", `${capital(site.kind)} · ${counted(site.n_pages, "page")} · ${counted(site.n_works, "work")}`)),
      actions(
        h("button", { click: () => pickOwner(site) }, "Set the owner…"),
        h("button", { click: () => pickSameSite(site, sites) }, "Same site as…"))),
    chosenHere((line) => ["owner", "same_site"].includes(line.relation) && [line.url_a, line.url_b].includes(site.url)),
    details({
      Owner: site.owner ? personLink(site.owner) : "Nobody",
      Institution: site.institution,
      "Front page": outLink(site.url),
      Flags: site.flags.map((flag) => h("p", flagBadge(flag), FLAGS[flag][1])),
    }),
    section("pages", ["Pages", h("span.n", numeral(site.n_pages))], part(pages.length, site.n_pages), folded(pages, pageRow, 6)),
    site.n_works > 0 && section("works", ["Works", h("span.n", numeral(site.n_works))],
      site.n_undated > 0 && h("p.note", `${numeral(site.n_undated)} without a year, which come first.`),
      part(works.length, site.n_works), folded(works, (work) => workRow(work, site.owner), 20)),
  ];
}
