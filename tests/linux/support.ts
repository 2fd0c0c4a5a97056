import { inflateSync } from "node:zlib";
import { testDesktop } from "../support/desktop.ts";
import { driverOf } from "../support/driver.ts";
import { until } from "../support/hotdesk.ts";

/** A page tells the server what it received by calling `report`. */
const REPORTER = `<!doctype html><meta charset="utf-8"><script>
  let sending = Promise.resolve();
  const report = (value) => sending = sending.then(() => fetch(location, { method: "POST", body: JSON.stringify(value) }));
</script>`;

/** A private desktop with the driver open on it, and a server for its pages. */
export async function driverRig() {
  const desktop = await testDesktop();
  const driver = await driverOf(await desktop.openDesk());
  const pages = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const page = pages[new URL(request.url).pathname.slice(1)];
    if (!page) return new Response("", { status: 404 });
    if (request.method === "POST") page.reports.push(await request.json());
    return new Response(REPORTER + page.html, { headers: { "content-type": "text/html" } });
  });
  const rig = {
    desktop,
    driver,

    serve(html) {
      const page = { html, reports: [], url: `http://127.0.0.1:${server.addr.port}/${pages.length}` };
      pages.push(page);
      return page;
    },

    async open(html, app) {
      const page = rig.serve(html);
      const window = await driver.openWindow({ app, url: page.url, private: false });
      await driver.awaitFirstPage(window, page.url);
      return { ...page, window };
    },

    /** The target with this name, once it is there. */
    find: (window, name) =>
      until(`the element "${name}"`, async () => {
        const { elements } = await driver.elements(window, { limit: 1, matches: (element) => element.name === name });
        return elements[0] && { window, locator: elements[0].locator };
      }),

    async [Symbol.asyncDispose]() {
      driver[Symbol.dispose]();
      await desktop[Symbol.asyncDispose]();
      await server.shutdown();
    },
  };
  return rig;
}

/** A pixel of one of the driver's screenshots, such as `1234ab`. */
export function colourAt(png, x, y) {
  const [width, size] = [16, 33].map((at) => new DataView(png.buffer).getUint32(at));
  const at = y * (1 + 3 * width) + 1 + 3 * x;
  return inflateSync(png.subarray(41, 41 + size)).toString("hex", at, at + 3);
}
