// Each app on loopback, with a fresh home of its own, for `await using`.
import assert from "node:assert/strict";
import { ifExists } from "../../src/base/files.ts";
import { testDesk } from "../support/hotdesk.ts";
import { BIN, MODULES } from "./install.ts";

export const GITEA_USER = { name: "tester", password: "correct-horse-9" };

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** `prepare` is given the home and a port, and returns the command that serves there. */
async function serve(prepare) {
  const home = testDesk({ env: { PATH: `${BIN}:${Deno.env.get("PATH")}`, USER: "tester", LANG: "C.UTF-8" } });
  const port = freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = home.spawn(await prepare(home, port));
  await server.until("it answered", () => fetch(url).then((response) => response.text(), () => undefined));
  return {
    url,
    folder: home.folder,
    server,
    async json(path, options) {
      const response = await fetch(url + path, options);
      const text = await response.text();
      return response.ok ? JSON.parse(text || "{}") : undefined;
    },
    async [Symbol.asyncDispose]() {
      server.kill();
      await server.exited;
      await home[Symbol.asyncDispose]();
    },
  };
}

export const serveGitea = () =>
  serve(async (home, port) => {
    const config = `${home.folder}/app.ini`;
    Deno.writeTextFileSync(
      config,
      `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\nWORK_PATH = ${home.folder}
      [server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = http://127.0.0.1:${port}/
      DISABLE_SSH = true\nOFFLINE_MODE = true
      [database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n`,
    );
    const { name, password } = GITEA_USER;
    const user = ["--username", name, "--password", password, "--email", "tester@example.com"];
    for (const words of [["migrate"], ["admin", "user", "create", ...user, "--must-change-password=false"]]) {
      const { code, stdout, stderr } = await home.spawn([`${BIN}/gitea`, "--config", config, ...words]).done;
      assert.equal(code, 0, stdout + stderr);
    }
    return [`${BIN}/gitea`, "--config", config, "web"];
  });

export const serveJupyterLab = () =>
  serve((home, port) => {
    Deno.mkdirSync(`${home.folder}/work`);
    Deno.writeTextFileSync(`${home.folder}/work/draft.txt`, "A draft\n");
    return [
      ...[`${BIN}/jupyter-lab`, "--debug", "--no-browser", "--allow-root", "--ip=127.0.0.1", `--port=${port}`],
      ...[`--notebook-dir=${home.folder}/work`, "--IdentityProvider.token=", "--LabApp.news_url="],
      ...["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly"],
    ];
  });

export const serveNodeRed = () =>
  serve((home, port) => {
    const settings = {
      ...{ uiHost: "127.0.0.1", uiPort: port, flowFile: "flows.json", credentialSecret: false },
      ...{ telemetry: { enabled: false }, externalModules: { palette: { allowInstall: false } } },
      editorTheme: { tours: false, palette: { catalogues: [] } },
    };
    Deno.writeTextFileSync(`${home.folder}/settings.js`, `module.exports = ${JSON.stringify(settings)}`);
    return ["node", `${MODULES}/node-red/red.js`, "--userDir", home.folder, "--settings", `${home.folder}/settings.js`];
  });

export const serveTiddlyWiki = () =>
  serve(async (home, port) => {
    const command = ["node", `${MODULES}/tiddlywiki/tiddlywiki.js`, `${home.folder}/wiki`];
    await home.spawn([...command, "--init", "server"]).done;
    return [...command, "--listen", "host=127.0.0.1", `port=${port}`];
  });

const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

/** The installed packages, and under /pages/ the pages that use their widgets. Those post what they hold to /state. */
export function serveFiles() {
  let state = {};
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    if (pathname === "/state") {
      const posted = await request.json();
      if (posted.at > (state.at ?? 0)) state = posted;
      return new Response();
    }
    const root = pathname.startsWith("/pages/") ? import.meta.dirname : MODULES;
    const body = ifExists(() => Deno.readFileSync(root + pathname));
    const headers = { "content-type": TYPES[pathname.split(".").at(-1)] ?? "application/octet-stream" };
    return new Response(body, { status: body ? 200 : 404, headers });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    state: () => state,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
