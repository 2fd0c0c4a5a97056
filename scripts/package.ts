// deno task package [--offline | --target TRIPLE] [--sign IDENTITY]
import { parseArgs } from "node:util";
import manifest from "../deno.json" with { type: "json" };
import { loadCatalog } from "../src/cli/catalog.ts";
import { completionScript } from "../src/cli/completions.ts";
import { BUILD_OPTIONS, buildExecutable } from "./build/executable.ts";
import { DIST, runScript, runTool, withScratch } from "./build/tools.ts";

/** Each under the name that its shell looks for. */
const COMPLETIONS = { bash: "hotdesk.bash", zsh: "_hotdesk", fish: "hotdesk.fish" } as const;

await runScript(() =>
  withScratch(async (scratch) => {
    const { values } = parseArgs({ options: { ...BUILD_OPTIONS, sign: { type: "string" } } });
    const name = `hotdesk-${manifest.version}-${values.target ?? Deno.build.target}`;
    const folder = `${scratch}/${name}`;
    Deno.mkdirSync(`${folder}/completions`, { recursive: true });

    Deno.writeTextFileSync(`${folder}/LICENSE-libraries`, await buildExecutable(`${folder}/hotdesk`, values));
    if (values.sign) await sign(`${folder}/hotdesk`, values.sign);
    for (const shell of ["bash", "zsh", "fish"] as const) {
      Deno.writeTextFileSync(
        `${folder}/completions/${COMPLETIONS[shell]}`,
        `${completionScript(shell, await loadCatalog())}\n`,
      );
    }
    await runTool("cp", ["-R", "LICENSE", "README.md", "docs", "hooks", folder]);

    // COPYFILE_DISABLE keeps a Mac's tar from adding a ._ file beside each one.
    await runTool("tar", ["-czf", `${DIST}/${name}.tar.gz`, "-C", scratch, name], { env: { COPYFILE_DISABLE: "1" } });
    console.log(`Wrote ${DIST}/${name}.tar.gz`);
  })
);

function sign(executable: string, identity: string): Promise<void> {
  const hardened = ["--options", "runtime", "--entitlements", "scripts/build/entitlements.plist", "--timestamp"];
  return runTool("codesign", ["--force", "--sign", identity, ...hardened, executable]);
}
