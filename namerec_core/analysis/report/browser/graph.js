// People on a ring around one of them. The rows are evenly spaced, so no name covers another.

const ROW_HEIGHT = 30;
const TIES_ACROSS_THE_RING = 40; // more would be a blot

const initials = (name) => name.split(" ").filter((_, i, words) => i === 0 || i === words.length - 1).map(([letter]) => letter).join("");

/** Close collaborators side by side: each is followed by the one with whom they have most in common. */
function aroundTheRing(people, weightOf) {
  const [order, waiting] = [people.slice(0, 1), people.slice(1)];
  while (waiting.length) {
    const weights = waiting.map((one) => weightOf(order.at(-1).id, one.id));
    order.push(...waiting.splice(weights.indexOf(Math.max(...weights)), 1));
  }
  return order;
}

/** `centre` and `people` are {id, name}, and `ties` are [id, id, weight]. It is drawn for the width that it gets. */
function ringGraph(centre, people, ties) {
  const weights = new Map(ties.flatMap(([a, b, weight]) => [[`${a} ${b}`, weight], [`${b} ${a}`, weight]]));
  const weightOf = (a, b) => weights.get(`${a} ${b}`) ?? 0;
  const ring = aroundTheRing(people, weightOf);
  const heaviest = Math.max(...weights.values());
  const isSpoke = (tie) => tie.includes(centre.id);
  const across = sortedBy(ties.filter((tie) => !isSpoke(tie)), ([, , weight]) => weight, true).slice(0, TIES_ACROSS_THE_RING);
  const nRight = Math.ceil(ring.length / 2);
  const height = nRight * ROW_HEIGHT + 24;

  function draw(width) {
    const radius = Math.max(55, Math.min(width / 2 - 140, width / 4.5, 170));
    const nLetters = Math.floor((width / 2 - radius - 12) / 6.6);
    const places = new Map(ring.map(({ id }, i) => {
      const [side, row, nRows] = i < nRight ? [1, i, nRight] : [-1, i - nRight, ring.length - nRight];
      const y = side * (row - (nRows - 1) / 2) * ROW_HEIGHT;
      return [id, { x: side * radius * Math.sqrt(1 - (y / (height / 2 - 14)) ** 2), y, side }];
    })).set(centre.id, { x: 0, y: 0 });

    const lines = [...across, ...ties.filter(isSpoke)].map((tie) => {
      const [a, b, weight] = tie;
      const [from, to] = [places.get(a), places.get(b)];
      const line = h(isSpoke(tie) ? "path.spoke" : "path", {
        d: `M${from.x},${from.y} Q${(from.x + to.x) * 0.3},${(from.y + to.y) * 0.3} ${to.x},${to.y}`,
        "stroke-width": 0.7 + 2.6 * (weight / heaviest) ** 0.7 * (isSpoke(tie) ? 1 : 0.6),
      });
      return { ends: [a, b], line };
    });
    const light = (id) => () => lines.forEach(({ ends, line }) => line.classList.toggle("lit", ends.includes(id)));
    const dots = [...ring, centre].map(({ id, name, note }) => {
      const { x, y, side } = places.get(id);
      const letters = [...name];
      const label = letters.length > nLetters ? `${letters.slice(0, nLetters - 1).join("")}…` : name;
      return h("svg:a", { href: personAddress(id), pointerenter: light(id), focus: light(id), pointerleave: light(), blur: light() },
        h("title", joined([name, note], ": ")),
        h(side ? "circle" : "circle.centre", { cx: x, cy: y, r: side ? 3.5 + 4 * Math.sqrt(weightOf(centre.id, id) / heaviest) : 15 }),
        side ? h("text", { x: x + 12 * side, y, "text-anchor": side > 0 ? "start" : "end" }, label) : h("text.initials", initials(name)));
    });
    const viewBox = `${-width / 2} ${-height / 2} ${width} ${height}`;
    return h("svg", { viewBox, height, role: "group", "aria-label": `Who has published with ${centre.name}` }, lines.map(({ line }) => line), dots);
  }

  let drawnFor = 560;
  const frame = h("div.graph", draw(drawnFor));
  new ResizeObserver(() => {
    if (frame.clientWidth && frame.clientWidth !== drawnFor) fill(frame, draw((drawnFor = frame.clientWidth)));
  }).observe(frame);
  return frame;
}

function coauthorGraph(person) {
  const shown = new Set(person.coauthors.map(({ id }) => id));
  const together = new Map();
  for (const work of person.works.filter((one) => one.kind !== "talk")) {
    const ids = work.authors.filter((id) => shown.has(id));
    for (const a of ids) for (const b of ids) if (a < b) together.set(`${a} ${b}`, (together.get(`${a} ${b}`) ?? 0) + 1);
  }
  const people = person.coauthors.map(({ id, n_works }) => ({ id, name: nameOf(id), note: `${counted(n_works, "work")} together` }));
  const spokes = person.coauthors.map(({ id, n_works }) => [person.id, id, n_works]);
  const part = people.length < person.n_coauthors ? `The closest ${people.length} of ${numeral(person.n_coauthors)}. ` : "";
  return h("figure",
    ringGraph(person, people, [...[...together].map(([pair, n]) => [...pair.split(" "), n]), ...spokes]),
    h("figcaption", `${part}A thicker line is more works together; grey ones are the strongest ties among them.`));
}
