import { build, type BuildOptions, type OutputAsset, type OutputChunk, type Plugin } from "rolldown";
import { listFolder } from "../../src/base/files.ts";
import { emptyFolder, ROOT, runTool, withScratch } from "./tools.ts";

/** What a runtime other than Deno 2 needs changed. */
export type Adaptation = Pick<BuildOptions, "transform"> & {
  alias?: Record<string, string>;
  /** Code to put at the top of every chunk. */
  prelude?: string;
};

/**
 * Bundles the program for one system into a folder, as main.js and its chunks, and returns the licences of the
 * libraries in it. Each file that a hook loads costs it time, so main.js holds all that it needs, and nothing else.
 */
export function bundle(folder: string, os: string, { transform, alias, prelude }: Adaptation = {}): Promise<string> {
  const hookPath = ["src/hooks/main.ts", `src/host/${os}.ts`, `src/desktop/${os}/screen.ts`, "main.ts"];
  emptyFolder(folder);
  return withScratch(async (scratch) => {
    const entry = `${scratch}/main.js`;
    const exports = hookPath.map((path) => `export * from ${JSON.stringify(`${ROOT}/${path}`)};`);
    Deno.writeTextFileSync(entry, exports.join("\n"));
    const { output } = await build({
      cwd: ROOT,
      input: entry,
      platform: "neutral",
      external: (id, importer) => id.startsWith("node:") && (alias?.[id] ?? importer) === importer,
      preserveEntrySignatures: "allow-extension",
      resolve: {
        modules: ["node_modules", await installLibraries(scratch)],
        mainFields: ["module", "main"],
        conditionNames: ["node", "import", "default"],
        alias,
      },
      moduleTypes: { ".md": "text" },
      transform: { ...transform, define: { ...transform?.define, "Deno.build.os": JSON.stringify(os) } },
      checks: { ineffectiveDynamicImport: false },
      plugins: [SEPARATE_ZOD, {
        name: "lazy chunks",
        generateBundle: (_, files) => Object.values(files).forEach(hideImports),
      }],
      // A missing import is only a warning to the bundler.
      onLog: (level, log, report) => report(level === "warn" ? "error" : level, log),
      output: {
        dir: folder,
        minify: true,
        intro: prelude,
      },
    });
    return licencesOf(output.flatMap((file) => file.type === "chunk" ? file.moduleIds : []));
  });
}

/**
 * The MCP library uses nearly all of zod. With a copy of its own, the one that every command loads is a third the size.
 */
const SEPARATE_ZOD: Plugin = {
  name: "separate zod",
  async resolveId(source, importer) {
    if (!importer?.includes("/@modelcontextprotocol/") && !importer?.endsWith("?mcp")) return null;
    const found = await this.resolve(source, importer.replace(/\?mcp$/, ""));
    return found?.id.includes("/node_modules/zod/") ? { ...found, id: `${found.id}?mcp` } : found;
  },
  load: (id) =>
    id.endsWith("?mcp") ? { code: Deno.readTextFileSync(id.replace(/\?mcp$/, "")), moduleType: "js" } : null,
};

/** At every start, Deno reads each module that it can see an `import()` of, and all that those import. */
function hideImports(file: OutputChunk | OutputAsset): void {
  if (file.type === "chunk") file.code = file.code.replaceAll("import(`./", "import(String`./");
}

/** The bundler cannot read Deno's cache, so the locked libraries are laid out as Node would have them. */
async function installLibraries(folder: string): Promise<string> {
  for (const file of ["deno.json", "deno.lock"]) Deno.copyFileSync(`${ROOT}/${file}`, `${folder}/${file}`);
  await runTool(Deno.execPath(), ["install", "--frozen", "--node-modules-dir=auto", "--config", `${folder}/deno.json`]);
  return `${folder}/node_modules`;
}

function licencesOf(modules: string[]): string {
  const folders = new Set(modules.flatMap((id) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []));
  return Array.from(folders, (folder) => {
    const file = listFolder(folder).find((name) => /^licen[cs]e/i.test(name));
    return `== ${folder.split("/node_modules/").at(-1)} ==\n\n${Deno.readTextFileSync(`${folder}/${file}`)}`;
  }).sort().join("\n");
}
