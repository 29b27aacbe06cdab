// The service worker. It keeps one whole build of the site, and answers from it when the network doesn't.
importScripts("offline-files.js");

const { scope } = self.registration;
// Caches belong to the origin, which other copies of the site may share.
const prefix = `keyprint ${scope} `;
const cacheName = prefix + self.build.digest;

async function keep() {
  const cache = await caches.open(cacheName);
  await cache.addAll(self.build.files.map((file) => new Request(file, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function dropOlderBuilds() {
  const older = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== cacheName);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function answer(request, file) {
  const fresh = await fetch(request, { cache: "no-cache" }).catch(() => Response.error());
  if (fresh.type !== "error" && fresh.status < 400) return fresh;
  const kept = await caches.match(file, { cacheName });
  // A copy, since a navigation refuses a response that was redirected, as some hosts do with index.html.
  return kept ? new Response(kept.body, kept) : fresh;
}

addEventListener("install", (event) => event.waitUntil(keep()));
addEventListener("activate", (event) => event.waitUntil(dropOlderBuilds()));
addEventListener("fetch", (event) => {
  const { url } = event.request;
  const file = url.slice(scope.length).split(/[?#]/)[0] || "index.html";
  if (url.startsWith(scope) && self.build.files.includes(file)) event.respondWith(answer(event.request, file));
});
