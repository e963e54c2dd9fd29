// Open questions about who is who: possible duplicates, and links to the user's list.

function duplicateParts(pair) {
  const [a, b] = [pair.a, pair.b].map((id) => ({ id, name: nameOf(id) }));
  const [same, different] = [pairCorrection("same", a, b), pairCorrection("different", a, b)];
  const [reason, evidence] = pair.evidence.split(/: ?(.*)/s);
  return {
    isDecided: holds(same) || holds(different),
    why: [badge(`${percent(pair.score)} likely`, pair.score >= 0.5 ? "accent" : "plain"), reasonInWords(reason, evidence)],
    buttons: actions(toggle("Same person", "accept", same), toggle("Different", "reject", different)),
  };
}

/** On the page of one of the two. */
function duplicateRow(pair, selfId) {
  const otherId = pair.a === selfId ? pair.b : pair.a;
  const { why, buttons } = duplicateParts(pair);
  const compare = h("a", { href: addressOf("duplicates", { q: `${pair.a} ${pair.b}` }) }, "compare");
  return h("li.duplicate",
    h("div.body", h("p", h("span.title", personLink(otherId)), " ", h("span.note", aboutPerson(peopleById.get(otherId) ?? {}))), h("p.note", why, " · ", compare)),
    buttons);
}

/** One of two people side by side. What they share is marked, and comes first. */
function duplicateSide(person, other) {
  const sharedFirst = (valuesOf, n) => {
    const theirs = new Set(valuesOf(other).map(fold));
    const isShared = (value) => theirs.has(fold(value));
    return sortedBy(valuesOf(person), isShared, true).slice(0, n).map((value) => h("span.item", isShared(value) ? h("mark.shared", value) : value));
  };
  const [mention] = person.mentions;
  return h("div.side",
    h("h3", personLink(person.id)),
    h("p.note", person.n_works != null && `${counted(person.n_works, "work")} · ${counted(person.n_pages, "page")}`),
    details({
      "Also written": person.variants.slice(0, 4).map((one) => h("span.item", one)),
      Institutions: sharedFirst((one) => one.affiliations, 3),
      Homepage: person.homepage && outLink(person.homepage),
      Identifiers: identifierLinks(person),
      "Co-authors": sharedFirst((one) => one.coauthors.map(({ id }) => nameOf(id)), 6),
      Works: person.works.slice(0, 2).map((work) => h("p", work.title, work.year && h("span.note", ` ${work.year}`))),
    }),
    mention && inContext(mention));
}

async function duplicateCard(pair) {
  const [a, b] = await Promise.all([wholePerson(pair.a), wholePerson(pair.b)]);
  const { why, buttons } = duplicateParts(pair);
  return h("li.duplicate.card", h("div.verdict", h("p.body", why), buttons), h("div.sides", duplicateSide(a, b), duplicateSide(b, a)));
}

async function duplicatesView() {
  const pairs = await block("duplicates");
  return [
    heading("Possible duplicates", "People who may be one, but were not joined. The likeliest are first, and what both have is green."),
    leftOut("duplicates"),
    !pairs.length ? nothing("There are none.") : await browser({
      rows: pairs,
      noun: ["pair"],
      textsOf: ({ a, b }) => [a, b, nameOf(a), nameOf(b)],
      filters: { open: ["Not yet decided", (pair) => !duplicateParts(pair).isDecided] },
      card: duplicateCard,
      atOnce: 15,
    }),
  ];
}

const linkCorrection = (relation, person, link) => [correction(relation, { ...asA(person), ...asB({ id: link.external_id, name: link.name }) })];

function linkRow(link) {
  const offered = link.person_id ? [link.person_id] : link.candidates;
  const candidate = (id) => {
    const person = peopleById.get(id) ?? { id, name: id };
    return h("div.candidate",
      h("div.body", h("p.title", personLink(id)), h("p.note", aboutPerson(person))),
      actions(toggle("Right", "accept", linkCorrection("right_link", person, link)), toggle("Wrong", "strike", linkCorrection("wrong_link", person, link))));
  };
  const find = () => pickPerson({
    title: `Who is ${link.name ?? link.external_id}?`, start: link.name?.split(" ").at(-1),
    picked: (person) => choose(linkCorrection("right_link", person, link)),
  });
  const [label, tone] = { linked: ["Linked", "good"], unsure: ["Unsure", "warn"], unmatched: ["No match", "plain"] }[link.state];
  return h("li.link",
    h("div",
      h("p", h("span.title", link.name), " ", h("code", link.external_id)),
      h("p.note", joined([link.affiliation, link.homepage && outLink(link.homepage), link.orcid], " · ")),
      h("p.note", badge(link.score ? `${label}, ${percent(link.score)}` : label, tone), link.evidence)),
    h("div",
      offered.map(candidate),
      chosenHere((line) => line.relation === "right_link" && line.id_b === link.external_id && !offered.includes(line.id_a)),
      h("button.plain.note", { click: find }, offered.length ? "Pick someone else…" : "Pick someone…")));
}

async function linksView() {
  const links = await block("links");
  const inState = (state) => (link) => link.state === state;
  return [
    heading("Links", "Each row of your list, and who it is in the crawl. The unsure ones are first."),
    leftOut("links"),
    !links.length ? nothing("No list has been linked. ", h("code", "namerec link TABLES FILE"), " takes one.") : await browser({
      rows: links,
      noun: ["row"],
      textsOf: (link) => [link.external_id, link.name, link.affiliation, link.person_id && nameOf(link.person_id)],
      filters: { unsure: ["Unsure", inState("unsure")], linked: ["Linked", inState("linked")], unmatched: ["No match", inState("unmatched")] },
      card: linkRow,
    }),
  ];
}
