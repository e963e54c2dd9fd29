// Shows the view that the address names, and wires up the header.

const VIEWS = {
  overview: { show: overviewView, label: "Overview" },
  sites: { show: sitesView, label: "Sites", n: counts.sites },
  people: { show: peopleView, label: "People", n: counts.people },
  works: { show: worksView, label: "Works", n: counts.works },
  duplicates: { show: duplicatesView, label: "Duplicates", n: counts.duplicates },
  links: { show: linksView, label: "Links", n: counts.links },
  changes: { show: changesView, label: "Changes", n: counts.changes },
  inputs: { show: inputsView, label: "Not read", n: counts.rejects + counts.skipped },
  names: { show: namesView, label: "Names", n: counts.names },
  runs: { show: runsView, label: "Runs" },
  corrections: { show: correctionsView, label: "Corrections" },
  person: { show: personView, under: "people" },
  site: { show: siteView, under: "sites" },
};

const [main, nav, searchBox] = ["main", "nav", "#search"].map((selector) => document.querySelector(selector));
let latestRequest = 0;

async function showView({ takesFocus }) {
  const request = ++latestRequest;
  const { view, id, options } = address();
  const name = Object.hasOwn(VIEWS, view) ? view : "overview";
  main.setAttribute("aria-busy", true);
  let content;
  try {
    if (name !== "overview") await loadPeople();
    content = await VIEWS[name].show(id);
  } catch (error) {
    reportError(error);
    content = [heading("This part cannot be shown"), nothing(`The file may be damaged, or the browser too old. ${error}`)];
  }
  if (request !== latestRequest) return;

  document.querySelector("dialog")?.close();
  fill(main, content).setAttribute("aria-busy", false);
  document.title = `${main.querySelector("h1").textContent} · namerec report`;
  for (const link of nav.children) link.ariaCurrent = link.hash === `#${VIEWS[name].under ?? name}` ? "page" : null;
  const current = nav.querySelector("[aria-current]");
  nav.scrollLeft = current.offsetLeft - (nav.clientWidth - current.clientWidth) / 2;
  if (takesFocus) main.focus({ preventScroll: true });
  if (document.activeElement !== searchBox) searchBox.value = (name === "people" && options.q) || "";
  scrollTo(0, history.state?.scrolled ?? 0);
}

const keepPlace = () => history.replaceState({ scrolled: scrollY }, "");

function search() {
  if (address().view !== "people") {
    keepPlace();
    history.pushState(null, "", "#people");
  }
  history.replaceState(null, "");
  amendAddress({ q: searchBox.value, show: "", n: "" });
  return showView({ takesFocus: false });
}

fill(nav, Object.entries(VIEWS).map(([name, { label, n }]) => label && h("a", { href: `#${name}` }, label, n > 0 && h("span.n", numeral(n)))));

searchBox.addEventListener("input", search);
searchBox.addEventListener("keydown", async ({ key, isComposing }) => {
  if (key !== "Enter" || isComposing) return;
  await search();
  main.querySelector("a.person")?.click();
});
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea") || document.querySelector("dialog")) return;
  const hasModifier = event.ctrlKey || event.metaKey;
  if (event.key === "/" && !hasModifier) searchBox.select(), searchBox.focus();
  else if (event.key === "z" && hasModifier && !event.shiftKey) undo();
  else return;
  event.preventDefault();
});

const [countLink, undoButton, saveButton] = ["count", "undo", "save"].map((id) => document.getElementById(id));
undoButton.addEventListener("click", undo);
saveButton.addEventListener("click", save);
document.addEventListener("choices", () => {
  fill(countLink, counted(review.pending.length, "choice"));
  undoButton.disabled = !review.choices.length;
  saveButton.disabled = !review.pending.length && !review.lines.size;
  document.body.classList.toggle("has-choices", review.choices.length > 0);
});

// A view is built after the browser would have restored its place, so the place is kept here.
history.scrollRestoration = "manual";
document.addEventListener("click", (event) => event.target.closest("a[href^='#']") && keepPlace());
addEventListener("hashchange", () => showView({ takesFocus: true }));
addEventListener("storage", ({ key }) => key === STORAGE_KEY && loadChoices()); // another tab has made a choice

loadChoices();
forgetSettledChoices();
showView({ takesFocus: false }).then(() => setTimeout(loadPeople));
