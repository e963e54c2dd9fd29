// The data in this file. All but the summary is compressed, in blocks that are unpacked when first needed.

const summary = JSON.parse(document.getElementById("summary").textContent);
const counts = summary.counts;

function remembered(compute) {
  const results = new Map();
  return (key) => results.get(key) ?? results.set(key, compute(key)).get(key);
}

const block = remembered((name) => {
  const packed = atob(document.getElementById(`block-${name}`).textContent);
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
});

async function record(kind, number) {
  const size = summary.records_in_a_block;
  return (await block(`${kind}-${Math.floor(number / size)}`))[number % size];
}

const workRecords = (numbers) => Promise.all(numbers.map((number) => record("work", number)));

/** Filled by `loadPeople`, which the router waits for before it shows anything but the overview. */
const peopleById = new Map();
const loadPeople = remembered(async () => {
  const people = await block("people");
  people.forEach((person, number) => {
    person.number = number;
    peopleById.set(person.id, person);
  });
  return people;
});

const nameOf = (id) => peopleById.get(id)?.name ?? id;

/** A person with all that their page shows; only the row of the list if they have no full page. */
async function wholePerson(id) {
  const person = peopleById.get(id) ?? { id, name: id, variants: [], external_ids: [] };
  if (!(person.number < counts.full_pages)) {
    const affiliations = person.institution ? [person.institution] : [];
    return { ...person, affiliations, sites: [], identifiers: [], career: [], works: [], mentions: [], coauthors: [] };
  }
  const rest = await record("person", person.number);
  const works = (await workRecords(rest.works)).sort((a, b) => (b.year ?? 0) - (a.year ?? 0));
  return { ...person, ...rest, works, isWhole: true };
}

const LEFT_OUT = {
  people: "people can be found",
  full_pages: "people have a full page: first those in an open question, owners and linked people, then those with most works",
  works: "works are here: the newest of each person with a full page",
  sites: "sites are here: those with flags, then those with most works",
  duplicates: "possible duplicates are here: the likeliest",
  links: "rows of the list are here: the unsure ones first",
  changes: "changes are here: some of each kind",
  inputs: "rejects and skipped files are here: some of each kind",
};

function leftOut(...parts) {
  const cut = parts.flatMap((part) => summary.left_out.filter((row) => row.part === part));
  return cut.length > 0 && h("aside.left-out",
    h("strong", "Part of this crawl is left out. "),
    cut.map(({ part, shown, total }) => h("span", `${numeral(shown)} of ${numeral(total)} ${LEFT_OUT[part]}. `)),
    h("span", cut.some(({ part }) => ["full_pages", "works"].includes(part)) && [h("code", "--full-pages N"), " takes in more, and "], h("code", "namerec query"), " has the rest."));
}
