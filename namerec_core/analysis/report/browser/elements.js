// Building blocks. Text enters the page only as text nodes, and an outside address only through `outLink`.

const SVG_TAGS = new Set(["svg", "g", "path", "circle", "text", "title"]);

/** `h("p.note", {title: "…"}, "text", element, [more])`. Children that are null or false are left out. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.replace("svg:", "").split(".");
  const isSvg = SVG_TAGS.has(tag) || selector.startsWith("svg:");
  const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
}

const NUMBERS = new Intl.NumberFormat("en");
const numeral = (n) => (n == null ? "" : NUMBERS.format(n));
const counted = (n, one, many = `${one}s`) => `${numeral(n)} ${n === 1 ? one : many}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const inWords = (code) => code.replaceAll("_", " ");
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const joined = (items, separator) => items.filter(Boolean).flatMap((item, i) => (i ? [separator, item] : [item]));
const shortUrl = (url) => url.replace(/^https?:\/\/(www\.)?/i, "").replace(/\/(index\.html?)?$/, "");

const badge = (text, tone = "plain", title = null) => h(`span.badge.${tone}`, { title }, text);
const nothing = (...text) => h("p.nothing", text);
const section = (id, title, ...content) => h("section", { id }, h("h2", title), content);
const heading = (title, ...about) => [h("h1", title), about.length > 0 && h("p.about", about)];
const doubt = (confidence) => confidence != null && confidence < 0.9 && badge(`${percent(confidence)} sure`, "warn");

/** A link if the address is http or https, else plain text. A browser that can will scroll to `words`. */
function outLink(url, label = shortUrl(url), words = "") {
  if (!/^https?:\/\/[^\s/]/i.test(url)) return h("span.url", label);
  const start = words.trim().split("\n")[0].split(/\s+/).slice(0, 6).join(" ");
  const place = start && !url.includes("#") ? `#:~:text=${encodeURIComponent(start).replaceAll("-", "%2D")}` : "";
  return h("a.url", { href: url + place, target: "_blank", rel: "noopener noreferrer" }, label);
}

/** What stands around the words was cut at a length, so a part of a word is dropped from each end. */
function quotation({ before, words, after, url }) {
  const start = before?.length >= 55 ? before.replace(/^\S{0,15}\s+|^/, "…\u00a0") : before;
  const end = after?.length >= 55 ? after.replace(/\s+\S{0,15}$|$/, "\u00a0…") : after;
  const spaced = (text) => text?.replace(/\s{2,}/g, " ");
  const text = before || after ? [spaced(start), h("mark", spaced(words)), spaced(end)] : spaced(words);
  return h("blockquote", h("p", text), url && outLink(url, undefined, words ?? ""));
}

/** Where the context has the spelling twice, the name is the one nearer its middle. */
function inContext({ text, context, url }) {
  const words = text.trim().split(/\s+/).join(" ");
  const offCentre = (start) => Math.abs(2 * start + words.length - context.length);
  let best = context.indexOf(words);
  if (best < 0 || !words) return quotation({ words: context, url });
  for (let start = best; start >= 0; start = context.indexOf(words, start + 1)) {
    if (offCentre(start) < offCentre(best)) best = start;
  }
  return quotation({ before: context.slice(0, best), words, after: context.slice(best + words.length), url });
}

/** Labels with their values, leaving out those that have none. */
function details(pairs) {
  const given = Object.entries(pairs).filter(([, value]) => (Array.isArray(value) ? value.length : value));
  return h("dl.details", given.map(([label, value]) => h("div", h("dt", label), h("dd", value))));
}

function bars(rows, label) {
  const most = Math.max(1, ...rows.map((row) => row.n));
  return h("ul.bars", rows.map((row) => {
    const bar = h("span.bar");
    bar.style.width = `${(100 * row.n) / most}%`;
    return h("li", h("span", label(row)), h("span.track", bar), h("span.n", numeral(row.n)));
  }));
}
