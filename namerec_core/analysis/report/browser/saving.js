// The list of corrections, and saving it.

function describe(line) {
  const side = (id, url, name) => [peopleById.has(known(id)) ? personLink(known(id)) : h("strong", name || id), !id && url && [" on ", outLink(url)]];
  const [a, b] = [side(line.id_a, line.url_a, line.name_a), side(line.id_b, line.url_b, line.name_b)];
  const row = h("strong", joined([line.name_b, line.id_b], ", "));
  return {
    same: [a, " is the same person as ", b],
    different: [a, " is someone other than ", b],
    not_a_person: [a, " is not a person"],
    not_a_work: [a, " is not a work"],
    title: [a, " has the title ", h("strong", line.value)],
    year: [a, " is from ", h("strong", line.value)],
    owner: [outLink(line.url_a), " is owned by ", line.id_b || line.name_b ? b : "nobody"],
    same_site: [outLink(line.url_a), " is one site with ", outLink(line.url_b)],
    wrong_fact: [a, " is wrong"],
    right_link: [a, " is ", row, " in your list"],
    wrong_link: [a, " is not ", row, " in your list"],
  }[line.relation] ?? COLUMNS.map((name) => line[name]).join(" ");
}

function contradictionWarning() {
  const lines = contradictions();
  return lines.length > 0 && h("aside.left-out",
    h("strong", "A run would refuse this file. "), "Other corrections make these one person, so take back one or the other:",
    h("ul", lines.map((line) => h("li", describe(line)))));
}

function nextStep() {
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(command);
    await navigator.clipboard?.writeText(summary.command).then(() => fill(target, "Copied"), () => {});
  };
  const command = h("code", summary.command);
  return [
    h("div.command", command, h("button", { click: copy }, "Copy")),
    h("p.note", h("code", "namerec run"), " takes the same flag. The corrections are stored and hold in every later run. Then make a new report."),
  ];
}

async function save() {
  await loadPeople();
  if (contradictions().length) return openDialog("Not saved", contradictionWarning);
  const url = URL.createObjectURL(new Blob([correctionsCsv()], { type: "text/csv" }));
  h("a", { href: url, download: "corrections.csv" }).click();
  const nStored = [...review.lines.values()].filter(isStored).length;
  openDialog("Saved corrections.csv", () => [
    h("p", `It has ${counted(review.lines.size - nStored, "new line")} and ${counted(nStored, "stored line")}. Apply it with this command, giving the path at which your browser saved it:`),
    nextStep(),
  ]);
}

function correctionsView() {
  const drop = (choice) => () => (choice.withdraws ? setChoices(review.choices.filter((one) => one !== choice)) : takeBack(choice.lines));
  const newRow = (choice) => h("li",
    h("p.body", choice.withdraws && badge("no longer", "bad"), describe(choice.lines[0])),
    actions(h("button", { click: drop(choice) }, "Take back")));
  const storedRow = (line) => h("li", h("p.body", describe(line)), actions(h("button", { click: () => takeBack([line]) }, "Remove")));
  return [
    heading("Corrections", "Your choices stay in this browser until you save them and give the file to a run. The file also holds the stored corrections, since it replaces them."),
    live(h("div"), (element) => {
      const stored = [...review.lines.values()].filter(isStored);
      fill(element,
        !review.isKept && h("aside.left-out", "This browser does not let the report keep anything. Save before you close or reload it."),
        contradictionWarning(),
        section("new", ["New", h("span.n", numeral(review.pending.length))],
          review.pending.length ? h("ul.rows", review.pending.map(newRow)) : nothing("None yet. The buttons beside duplicates, links, people, works, facts and sites make them.")),
        stored.length > 0 && section("stored", ["Stored with the tables", h("span.n", numeral(stored.length))], folded(stored, storedRow, 100)));
    }),
    section("next", "After saving", nextStep()),
  ];
}
