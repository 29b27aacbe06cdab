import { once } from "node:events";
import { createServer } from "node:http";
import { resolve } from "node:path";
import sirv from "sirv";

/** The top of the checkout. */
export const root = resolve(import.meta.dirname, "..");

/**
 * Serves folders on loopback.
 * @param {Record<string, string>} mounts each URL prefix, which ends in a slash, and its folder
 * @param {{ port?: number, headers?: Record<string, string> }} [options]
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function serve(mounts, { port = 0, headers = {} } = {}) {
  const routes = Object.entries(mounts)
    .map(([prefix, folder]) => ({ prefix, send: sirv(resolve(root, folder), { dev: true, etag: true }) }))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  const server = createServer((request, response) => {
    const route = routes.find(({ prefix }) => request.url.startsWith(prefix));
    if (!route) return response.writeHead(404).end();
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    request.url = request.url.slice(route.prefix.length - 1);
    route.send(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close().closeAllConnections() };
}
