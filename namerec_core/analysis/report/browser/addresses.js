// An address is #view, #view/id or #view?q=…&show=…&sort=…. All that a list shows follows from it.

function address() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/s);
  const [view, id = ""] = path.split(/\/(.*)/s);
  const decoded = new URLSearchParams(`id=${id}`).get("id"); // unlike decodeURIComponent, it takes a mistyped address
  return { view: view || "overview", id: decoded, path, options: Object.fromEntries(new URLSearchParams(query)) };
}

function addressOf(path, options = {}) {
  const query = String(new URLSearchParams(Object.entries(options).filter(([, value]) => value)));
  return `#${path}${query && "?"}${query}`;
}

/** Changes the address without a step for the back button. */
function amendAddress(options) {
  const now = address();
  history.replaceState(history.state, "", addressOf(now.path, { ...now.options, ...options }));
}

const personAddress = (id) => `#person/${encodeURIComponent(id)}`;
const personLink = (id, name = nameOf(id)) => h("a.person", { href: personAddress(id) }, name);
const siteLink = (site) => h("a.site", { href: `#site/${encodeURIComponent(site)}` }, site || "(no host)");
