// The reviewer's choices, and the corrections file that they make together with the stored corrections.
// A choice is {lines} to add, or {lines, withdraws: true} to take out. They are replayed in order, so undo drops the last.

const COLUMNS = ["relation", "url_a", "name_a", "url_b", "name_b", "id_a", "id_b", "value"];
const STORAGE_KEY = `namerec choices ${summary.tables_key}`;
const aliases = new Map(Object.entries(summary.aliases));

const correction = (relation, cells) => ({ ...Object.fromEntries(COLUMNS.map((name) => [name, ""])), relation, ...cells });
const asA = ({ id, name }) => ({ id_a: id, name_a: name ?? "" });
const asB = ({ id, name }) => ({ id_b: id, name_b: name ?? "" });
const known = (name) => aliases.get(name) ?? name;

/** Beside an id, a name is only a note. */
function sidesOf(line, rename = known) {
  const side = (id, url, name) => (id ? rename(id) : `${url} ${name}`);
  return [side(line.id_a, line.url_a, line.name_a), side(line.id_b, line.url_b, line.name_b)];
}

/** The questions that a line answers. A new answer to one of them replaces it. */
function questionsOf(line) {
  const [a, b] = sidesOf(line);
  switch (line.relation) {
    case "same":
    case "different":
      return [`pair ${[a, b].sort()}`];
    case "owner":
      return [`owner ${known(line.url_a)}`];
    case "same_site":
      return [`sites ${[line.url_a, line.url_b].sort()}`];
    case "right_link":
      return [`link ${a} ${line.id_b}`, `who is ${line.id_b}`];
    case "wrong_link":
      return [`link ${a} ${line.id_b}`];
    default:
      return [`${line.relation} ${a}`];
  }
}

/** Equal for lines that say the same in the same terms. */
const statementOf = (line) => JSON.stringify([line.relation, sidesOf(line, String).sort(), line.value]);

const storedStatements = new Set(summary.corrections.map(statementOf));
const isStored = (line) => storedStatements.has(statementOf(line));

const review = {
  choices: [],
  /** The lines of the file, by their statements. */
  lines: new Map(),
  /** The choices that make it differ from the stored corrections. */
  pending: [],
  isKept: true,
};

function replay() {
  const lines = new Map();
  const answers = new Map();
  const lastChoice = new Map();
  const add = (line) => {
    lines.set(statementOf(line), line);
    for (const question of questionsOf(line)) answers.set(question, [...(answers.get(question) ?? []), statementOf(line)]);
  };
  summary.corrections.forEach(add);
  for (const choice of review.choices) {
    for (const line of choice.lines) {
      lastChoice.set(statementOf(line), choice);
      if (choice.withdraws) lines.delete(statementOf(line));
      else for (const question of questionsOf(line)) answers.get(question)?.forEach((old) => lines.delete(old));
    }
    if (!choice.withdraws) choice.lines.forEach(add);
  }
  const counting = new Set();
  for (const [statement, choice] of lastChoice) {
    const [isIn, wasIn] = [lines.has(statement), storedStatements.has(statement)];
    if (choice.withdraws ? wasIn && !isIn : isIn && !wasIn) counting.add(choice);
  }
  review.lines = lines;
  review.pending = review.choices.filter((choice) => counting.has(choice));
  document.dispatchEvent(new Event("choices"));
}

function setChoices(choices) {
  review.choices = choices;
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify(choices));
  } catch {
    review.isKept = false;
  }
  replay();
}

function loadChoices() {
  try {
    review.choices = JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? [];
  } catch {
    review.isKept = false;
  }
  replay();
}

/** Choices that a run has stored since are done with, and must not come back if a later file drops them. */
function forgetSettledChoices() {
  if (review.pending.length < review.choices.length) setChoices(review.pending);
}

const holds = (lines) => lines.length > 0 && lines.every((line) => review.lines.has(statementOf(line)));
const choose = (lines) => setChoices([...review.choices, { lines }]);
const undo = () => setChoices(review.choices.slice(0, -1));

/** A new choice is forgotten, with those that it replaced, so the stored answer holds again. A stored line is taken out. */
function takeBack(lines) {
  const questions = new Set(lines.flatMap(questionsOf));
  const isAbout = (choice) => !choice.withdraws && choice.lines.some((line) => questions.has(questionsOf(line)[0]));
  const stored = lines.filter(isStored);
  const others = lines.every(isStored) ? review.choices : review.choices.filter((choice) => !isAbout(choice));
  setChoices(stored.length ? [...others, { lines: stored, withdraws: true }] : others);
}

/** The line that now answers the same question as this one, if any. */
function answerTo(line) {
  const [question] = questionsOf(line);
  return [...review.lines.values()].find((one) => one.relation === line.relation && questionsOf(one)[0] === question);
}

/** The `different` lines whose two sides a chain of `same` lines joins. A run would refuse the file. */
function contradictions() {
  const lines = [...review.lines.values()];
  const parents = new Map();
  const root = (side) => (parents.has(side) ? root(parents.get(side)) : side);
  for (const line of lines.filter((one) => one.relation === "same")) {
    const [a, b] = sidesOf(line).map(root);
    if (a !== b) parents.set(a, b);
  }
  const areChained = ([a, b]) => a !== b && root(a) === root(b);
  return lines.filter((line) => line.relation === "different" && areChained(sidesOf(line)));
}

function correctionsCsv() {
  const guarded = (cell) => (/^[ \n]*[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell);
  const quoted = (cell) => (/[",;|\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  const rows = [...review.lines.values()].map((line) => COLUMNS.map((name) => quoted(guarded(line[name]))));
  // Without the byte order mark, Excel misreads accents.
  return `\ufeff${[COLUMNS, ...rows].map((cells) => `${cells.join(",")}\r\n`).join("")}`;
}
