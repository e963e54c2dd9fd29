// Buttons and dialogs that make choices.

const updates = new WeakMap();

/** Calls `update` now, and after each choice while the element is on the page. */
function live(element, update) {
  element.classList.add("live");
  updates.set(element, update);
  update(element);
  return element;
}

document.addEventListener("choices", () => document.querySelectorAll(".live").forEach((one) => updates.get(one)(one)));

/** Pressed while its lines are in the file. A pressed "strike" button also strikes out its row. */
function toggle(label, tone, lines) {
  const button = h(`button.${tone}`, { click: () => (holds(lines) ? takeBack(lines) : choose(lines)) }, label);
  return live(button, () => button.setAttribute("aria-pressed", holds(lines)));
}

const actions = (...buttons) => h("div.actions", buttons);

function openDialog(title, content) {
  const close = () => dialog.close();
  const dialog = h("dialog", { "aria-label": title, close: () => dialog.remove() },
    h("h2", title), content(close), h("button.close", { click: close, "aria-label": "Close" }, "×"));
  document.body.append(dialog);
  dialog.showModal();
}

/** A dialog in which to search for one of many, and pick it. */
function pick({ title, find, show, picked, start = "", extra = () => null }) {
  openDialog(title, (close) => {
    const found = h("ul.picks");
    const update = () => {
      const rows = find(box.value).slice(0, 8);
      const item = (row) => h("li", h("button", { click: () => (close(), picked(row)) }, show(row)));
      fill(found, rows.length ? rows.map(item) : h("li.nothing", "Nothing matches."));
    };
    const box = h("input", { type: "search", "aria-label": "Search", placeholder: "Search", value: start, input: update });
    update();
    return [box, found, extra(close)];
  });
}

async function pickPerson({ except, ...options }) {
  const people = await loadPeople();
  pick({
    find: (query) => findPeople(people, query).filter((person) => person.id !== except),
    show: (person) => [h("strong", person.name), h("small", aboutPerson(person))],
    ...options,
  });
}

/** The new lines that `belongs` accepts, each with a way back. It shows choices that were made in a dialog. */
function chosenHere(belongs) {
  return live(h("ul.chosen"), (list) => fill(list,
    review.pending.filter((choice) => !choice.withdraws && belongs(choice.lines[0])).map(({ lines }) =>
      h("li", h("span", describe(lines[0])), h("button", { click: () => takeBack(lines) }, "Take back")))));
}
