import { ifExists } from "../../src/base/files.ts";
import { type Adaptation, bundle } from "./bundle.ts";
import { ROOT, runTool, withScratch } from "./tools.ts";

/** The last Deno that can serve as the runtime of its own executables. */
const VERSION = "1.41.0";

/** In a package these globals are Node's, which that version builds on top of its own, slowly. */
const DENO_GLOBALS = "{ setTimeout, clearTimeout, setInterval, clearInterval, performance }";

const ADAPTATION: Adaptation = {
  // Its V8 has no `using`.
  transform: { target: "chrome121", define: { "Deno.build.standalone": "true" } },
  alias: { "node:util": `${ROOT}/scripts/build/util_shim.js` },
  prelude: `const ${DENO_GLOBALS} = globalThis.denoGlobals;`,
};

/** Runs first, outside the package. That version cannot try a lock, so the caller goes on to wait for it. */
const SHIMS = `globalThis.denoGlobals = ${DENO_GLOBALS};
Deno.FsFile.prototype.tryLockSync = () => false;`;

/** Most regular expressions are used a few times and never again, which does not repay optimising them. */
const V8_FLAGS = "--v8-flags=--regexp-tier-up-ticks=100,--no-regexp-peephole-optimization";

/** Builds the executable without downloading anything from Deno's servers, and returns its libraries' licences. */
export async function compileOffline(output: string): Promise<string> {
  const deno = await installRuntime();
  return withScratch(async (scratch) => {
    // The bundle goes in as an npm package. That version hashes all other code at every start, but reads a package's
    // files only as they are imported, and gives them the global Buffer that the MCP SDK expects.
    const licences = await bundle(`${scratch}/node_modules/hotdesk`, Deno.build.os, ADAPTATION);
    Deno.writeTextFileSync(`${scratch}/node_modules/hotdesk/package.json`, '{"type":"module"}');
    Deno.writeTextFileSync(`${scratch}/package.json`, '{"dependencies":{"hotdesk":"*"}}');
    Deno.writeTextFileSync(`${scratch}/shims.js`, SHIMS);
    Deno.writeTextFileSync(`${scratch}/main.js`, 'import "./shims.js"; import "hotdesk/main.js";');

    const flags = ["--allow-all", "--unstable-byonm", "--unstable-ffi", "--unstable-fs", "--no-check", V8_FLAGS];
    // Its cache is of another format than Deno 2's.
    const env = { DENORT_BIN: deno, DENO_DIR: `${scratch}/cache` };
    await runTool(deno, ["compile", ...flags, "--output", output, "main.js"], { cwd: scratch, env });
    // It leaves the file writable by everyone.
    Deno.chmodSync(output, 0o755);
    return licences;
  });
}

async function installRuntime(): Promise<string> {
  const prefix = `${ROOT}/.tools/deno-${VERSION}`;
  const deno = `${prefix}/bin/deno`;
  if (ifExists(() => Deno.statSync(deno))) return deno;

  console.error(`Installing Deno ${VERSION} from conda-forge into ${prefix}`);
  try {
    await runTool("micromamba", ["create", "--yes", "--prefix", prefix, "--channel", "conda-forge", `deno=${VERSION}`]);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new Error(
      "The offline build needs micromamba on PATH. Install it, or build where Deno can download its runtime",
    );
  }
  return deno;
}
