// Programs that others wrote, installed under .tools for the tests that need them.
import { ifExists } from "../../src/base/files.ts";

async function run(program, args, cwd) {
  const { success } = await new Deno.Command(program, { args, cwd }).spawn().status;
  if (!success) throw new Error(`${program} ${args.join(" ")} failed`);
}

export async function installFromNpm(folder, dependencies) {
  const isInstalled = ([name, version]) =>
    ifExists(() => JSON.parse(Deno.readTextFileSync(`${folder}/node_modules/${name}/package.json`)).version) ===
      version;
  if (Object.entries(dependencies).every(isInstalled)) return;
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(`${folder}/package.json`, JSON.stringify({ private: true, dependencies }));
  await run("npm", ["install", "--ignore-scripts", "--no-audit"], folder);
}

/** Returns the folder of its programs. */
export async function installFromConda(prefix, ...packages) {
  if (!ifExists(() => Deno.statSync(`${prefix}/bin`))) {
    await run("micromamba", ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages]);
  }
  return `${prefix}/bin`;
}
