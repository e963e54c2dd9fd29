// The list of people, and a person's page.

const ROLES = { phd_student: "PhD student", masters_student: "Master's student", phd: "Doctorate", masters: "Master's degree", bachelors: "Bachelor's degree" };
const RECORD_SITES = {
  orcid: ["ORCID", "https://orcid.org/"],
  google_scholar: ["Google Scholar", "https://scholar.google.com/citations?user="],
  dblp: ["DBLP", "https://dblp.org/pid/"],
  github: ["GitHub", "https://github.com/"],
};
const REASONS = {
  seed: "The spelling that the others were joined to",
  same_site: "A fitting name on the same site",
  same_page: "A fitting name on the same page",
  site_owner: "A form of the owner's name, on their site",
  both_scripts: "The same name in another script",
  former_name: "A page calls it a former name",
  orcid: "The same ORCID",
  shared_work: "A work in common",
  same_link: "Linked to the same homepage or record",
  shared_coauthors: "Co-authors in common",
  same_institution: "The same institution",
  rare_name: "A rare name",
  same_topics: "Works on the same topics",
  correction: "Your correction",
};

const reasonInWords = (reason, evidence) => joined([REASONS[reason] ?? inWords(reason), evidence], ": ").join("");
const aboutPerson = (person) => joined([person.institution, person.homepage && shortUrl(person.homepage), person.n_works != null && counted(person.n_works, "work")], " · ");
const notAPerson = (person) => toggle("Not a person", "strike", [correction("not_a_person", asA(person))]);
const pairCorrection = (relation, a, b) => [correction(relation, { ...asA(a), ...asB(b) })];

/** Whole words of the name count most, then their starts, then other spellings, the institution and ids. */
function findPeople(people, query) {
  const words = wordsOf(query);
  const found = matching(people, query, (one) => [one.name, one.variants, one.institution, one.homepage, one.orcid, one.external_ids]);
  if (!words.length) return found;
  const fit = (person) => {
    const name = (person.foldedName ??= ` ${fold(person.name).replaceAll("-", " ")} `);
    return words.reduce((sum, word) => sum + name.includes(` ${word} `) + name.includes(` ${word}`) + name.includes(word), 0);
  };
  const withThatId = peopleById.get(query.trim());
  return withThatId ? [withThatId] : sortedBy(found, fit, true);
}

const peopleByWorks = remembered(async () => sortedBy(await loadPeople(), (person) => person.n_works, true));

async function peopleView() {
  const name = (person) => [
    personLink(person.id), " ", person.is_doubtful && doubt(person.confidence), person.external_ids.map((id) => badge(id, "good", "Id in your list")),
    person.variants.length > 0 && h("small", person.variants.slice(0, 3).join(" · ")),
  ];
  return [
    heading("People", "The box above searches names, spellings, institutions and ids, without regard to accents or case."),
    leftOut("people", "full_pages"),
    await browser({
      rows: await peopleByWorks(),
      noun: ["person", "people"],
      find: findPeople,
      filters: {
        owners: ["With a homepage", (person) => person.homepage],
        linked: ["Linked", (person) => person.external_ids.length],
        doubtful: ["Doubtful", (person) => person.is_doubtful],
      },
      columns: [
        { label: "Name", cell: name, value: (person) => person.name },
        { label: "Institution", cell: (person) => person.institution, value: (person) => person.institution },
        numberColumn("Works", (person) => person.n_works),
        numberColumn("Pages", (person) => person.n_pages),
        numberColumn("Mentions", (person) => person.n_mentions),
        { label: "", cell: (person) => actions(notAPerson(person)) },
      ],
    }),
  ];
}

function identifierLinks(person) {
  const all = person.identifiers.length || !person.orcid ? person.identifiers : [{ scheme: "orcid", value: person.orcid }];
  return all.map(({ scheme, value }) => {
    const [label, start] = RECORD_SITES[scheme] ?? [scheme];
    return h("span.item", `${label} `, start ? outLink(start + encodeURIComponent(value).replaceAll("%2F", "/"), value) : value);
  });
}

function factRow(person, fact) {
  const role = fact.role && (ROLES[fact.role] ?? capital(inWords(fact.role)));
  const what = fact.other ? nameOf(fact.other) : capital(fact.title || role || fact.kind);
  const isRoleNews = role && fact.role !== "other" && !fold(what).includes(fold(role));
  const note = joined([`${person.name}: ${fact.other ? `${fact.kind} ` : ""}${what}`, fact.organisation, fact.year], ", ").join("");
  const [first, ...others] = fact.quotes.map(quotation);
  return h("li.fact",
    h("div.body",
      h("p",
        joined([h("span.title", fact.other ? personLink(fact.other) : what), fact.organisation, fact.year], " · "),
        " ", isRoleNews && badge(role), fact.kind === "position" && (fact.current ? badge("current", "good") : badge("past")), doubt(fact.confidence)),
      first,
      others.length > 0 && h("details", h("summary", `Said in ${counted(fact.fact_ids.length, "place")}; see ${others.length} more`), others)),
    actions(toggle("Wrong", "strike", fact.fact_ids.map((id) => correction("wrong_fact", { id_a: id, name_a: note })))));
}

function careerSections(person) {
  return Object.entries({ position: "Positions", degree: "Degrees", adviser: "Advisers", student: "Students" }).map(([kind, title]) => {
    const facts = person.career.filter((fact) => fact.kind === kind);
    return facts.length > 0 && section(`${kind}s`, [title, h("span.n", numeral(facts.length))], folded(facts, (fact) => factRow(person, fact), 4));
  });
}

/** The mentions of one spelling on one page. */
function spellingRow(person, mentions) {
  const [first, ...others] = mentions;
  const splitOff = (label, cells) => toggle(label, "strike", [correction("different", { ...cells, name_a: first.text, ...asB(person) })]);
  const row = (mention, ...head) => h("div.mention",
    h("div.body", head, inContext(mention)),
    person.n_mentions > 1 && actions(splitOff("Someone else", { id_a: mention.id })));
  return h("li.spelling",
    row(first, h("p", h("span.title", first.text), " ", doubt(first.score)), h("p.note", reasonInWords(first.reason, first.evidence))),
    first.n_alike > 1 && h("details",
      h("summary", `${numeral(first.n_alike - 1)} more on this page`),
      first.n_alike < person.n_mentions && h("div.mention",
        h("p.body.note", `All ${numeral(first.n_alike)} on this page`), actions(splitOff("All someone else", { url_a: first.url }))),
      others.map((mention) => row(mention))));
}

function mentionsSection(person) {
  const spellings = new Map();
  for (const mention of person.mentions) {
    const key = `${mention.url} ${mention.text}`;
    spellings.set(key, [...(spellings.get(key) ?? []), mention]);
  }
  const part = person.mentions.length < person.n_mentions ? ` ${person.mentions.length} of them are here.` : "";
  return section("mentions", ["Mentions, and why they were joined", h("span.n", numeral(person.n_mentions))],
    h("p.note", `By page and spelling, the least sure first.${part}`),
    folded([...spellings.values()], (mentions) => spellingRow(person, mentions), 6));
}

function particulars(person) {
  const items = (values) => values.map((value) => h("span.item", value));
  return details({
    Institutions: items(person.affiliations),
    Homepage: person.homepage && outLink(person.homepage),
    Owns: items(person.sites.map(siteLink)),
    "Also written": items(person.variants),
    Identifiers: identifierLinks(person),
    "Linked ids": person.external_ids.map((one) => badge(one, "good")),
    "First seen": person.first_seen?.slice(0, 10),
    "Person id": h("code", person.id),
  });
}

async function personView(id) {
  if (!peopleById.has(id)) return [heading("No such person"), nothing(`Nobody in this report has the id ${id}.`), leftOut("people")];
  const [person, duplicates, links] = await Promise.all([wholePerson(id), block("duplicates"), block("links")]);
  const pairs = duplicates.filter(({ a, b }) => a === id || b === id);
  const rowsOfList = links.filter((link) => link.person_id === id || (!link.person_id && link.candidates.includes(id)));
  const merge = () => pickPerson({
    title: `Who else is ${person.name}?`, except: id, start: person.name.split(" ").at(-1),
    picked: (other) => choose(pairCorrection("same", person, other)),
  });
  const nEdited = person.works.filter((work) => work.editors.includes(id) && !work.authors.includes(id)).length;
  const nHidden = person.n_works + nEdited - person.works.length;
  return [
    h("div.head",
      h("div.body", h("h1", person.name), h("p.about",
        joined([counted(person.n_works, "work"), nEdited && `${numeral(nEdited)} edited`, `${counted(person.n_mentions, "mention")} on ${counted(person.n_pages, "page")}`], " · "),
        " ", person.is_doubtful && badge(`${percent(person.confidence)} sure that this is a person`, "warn"))),
      actions(h("button", { click: merge }, "Same as…"), notAPerson(person))),
    chosenHere((line) => line.relation === "same" && [line.id_a, line.id_b].includes(id)),
    h("div.profile",
      h("div", particulars(person), careerSections(person)),
      person.coauthors.length > 0 && section("coauthors", ["Co-authors", h("span.n", numeral(person.n_coauthors))], coauthorGraph(person))),
    !person.isWhole && leftOut("full_pages"),
    pairs.length > 0 && section("duplicates", "May be the same as", folded(pairs, (pair) => duplicateRow(pair, id), 4)),
    rowsOfList.length > 0 && section("links", "In your list", folded(rowsOfList, (link) => linkRow(link))),
    person.works.length > 0 && section("works", ["Works", h("span.n", numeral(person.works.length))],
      nHidden > 0 && h("p.note", `${counted(nHidden, "older work")} did not fit into this file.`),
      folded(person.works, (work) => workRow(work, id))),
    person.mentions.length > 0 && mentionsSection(person),
  ];
}
