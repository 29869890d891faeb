// The service worker, by which a site works with no network. Publishing fills in its list of files.
//
// The page is asked of the network first, and names the folder of its own version. An older version's files
// stay until its last tab is closed, for only then does the browser put this worker in the older one's place.

const SITE = { version: "", files: [""] };
const PATIENCE = 4000; // milliseconds, for a network that is there but does not answer

const worker = /** @type {any} */ (self);
const { scope } = worker.registration;
const PREFIX = `eliza ${scope} `;

async function install() {
  const cache = await caches.open(PREFIX + SITE.version);
  const fresh = (/** @type {string} */ name) => (name.includes("-") ? "default" : "no-cache");
  await cache.addAll(SITE.files.map((name) => new Request(name, { cache: fresh(name) })));
}

async function activate() {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== PREFIX + SITE.version && !worker.registration.installing)
      await caches.delete(name);
  await worker.clients.claim();
}

/** From the newest version that has it. @param {string} address */
async function kept(address) {
  for (const cacheName of (await caches.keys()).filter((name) => name.startsWith(PREFIX)).reverse()) {
    const response = await caches.match(address, { cacheName, ignoreVary: true });
    if (response) return response;
  }
  return undefined;
}

/** @param {Request} request */
async function respond(request) {
  const { origin, pathname } = new URL(request.url);
  const isPage = [scope, `${scope}index.html`].includes(origin + pathname);
  const copy = await kept(isPage ? scope : request.url);
  if (!copy) return fetch(request);
  if (!isPage) return copy;
  const latest = await fetch(scope, { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE) }).catch(
    () => null,
  );
  return latest?.ok && !latest.redirected ? latest : copy;
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onfetch = (/** @type {any} */ event) => event.respondWith(respond(event.request));
