// What has to work before any WebAssembly arrives: the navigation, the appearance, and loading each page's module.
// The address is `?theme=dark&present=on#view?settings`, and every part of it is optional.

const links = [...document.querySelectorAll("nav a")];
const main = document.querySelector("main");
const status = document.querySelector("#page-status");
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const modules = new Map();
const pages = new Map();

function say(kind, message) {
  status.dataset.kind = kind;
  status.querySelector("p").textContent = message;
}

/** Imports a module once, and starts its WebAssembly if it has any. */
function load(path) {
  const start = async (module) => {
    await module.default?.();
    return module;
  };
  if (!modules.has(path)) modules.set(path, import(path).then(start));
  return modules.get(path);
}

function mount({ view, module }) {
  const root = main.appendChild(document.createElement("div"));
  root.className = "page";
  root.id = `${view}-page`;
  return { root, ready: load(module).then((loaded) => loaded.mount(root, view)) };
}

async function navigate(event) {
  const view = location.hash.slice(1).split("?")[0];
  const named = links.find((link) => link.dataset.view === view);
  const link = named ?? links[0];
  const arrived = !link.ariaCurrent;
  // A page's link holds its settings, so that they are there on the way back.
  named?.setAttribute("href", location.hash);
  for (const other of links) other.ariaCurrent = other === link ? "page" : null;
  if (!arrived) return;

  document.title = `${link.textContent} · Keyprint`;
  if (!pages.has(link)) pages.set(link, mount(link.dataset));
  for (const [other, { root }] of pages) root.hidden = other !== link;
  if (event) {
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  say("loading", "Loading…");
  const failure = await pages.get(link).ready.then(
    () => null,
    (error) => `This page could not start: ${error.message}. Reload to try again.`,
  );
  if (link.ariaCurrent) say(failure ? "error" : "", failure ?? "");
}

function applyAppearance() {
  const settings = new URLSearchParams(location.search);
  const dark = settings.has("theme") ? settings.get("theme") === "dark" : systemDark.matches;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  document.documentElement.classList.toggle("presenting", settings.has("present"));
  document.querySelector("#dark").ariaPressed = dark;
  document.querySelector("#present").ariaPressed = settings.has("present");
  // Plots draw again on a resize, with the new colours.
  dispatchEvent(new Event("resize"));
}

/** Makes the button `id` set `key` in the address to what `value` gives for its new state, or remove it. */
function toggle(id, key, value) {
  document.getElementById(id).addEventListener("click", ({ currentTarget }) => {
    const address = new URL(location);
    const chosen = value(currentTarget.ariaPressed !== "true");
    if (chosen) address.searchParams.set(key, chosen);
    else address.searchParams.delete(key);
    history.replaceState(null, "", address);
    applyAppearance();
  });
}

toggle("dark", "theme", (dark) => dark !== systemDark.matches && (dark ? "dark" : "light"));
toggle("present", "present", (on) => on && "on");
document.querySelector("#skip").addEventListener("click", () => main.focus());
systemDark.addEventListener("change", applyAppearance);
addEventListener("hashchange", navigate);
addEventListener("error", ({ error }) => {
  if (!(error instanceof WebAssembly.RuntimeError)) return;
  // What the page shows is stale from here on, and a stale verdict must not be left standing.
  for (const link of links) pages.get(link)?.root.replaceChildren();
  say("error", "Keyprint has stopped on an internal error. Reload the page; what was stored is still there.");
});

applyAppearance();
await navigate();
// Only now, so that fetching the other pages never delays this one. Without it the site still works online.
navigator.serviceWorker?.register("offline.js").catch(console.warn);
