// What every row is measured on: the programs, and a private desktop with a browser window in front.
import { shellQuote } from "../../src/base/text.ts";
import { poll } from "../../src/base/waiting.ts";
import { findProgram } from "../../src/base/find_program.ts";
import { openSandbox } from "../../src/sandbox/sandbox.ts";
import { buildExecutable } from "../build/executable.ts";
import { DIST, ROOT, runTool } from "../build/tools.ts";

export interface Build {
  name: string;
  hotdesk: string[];
  /** Built the same way, and does nothing; given an argument, it does so for a minute. */
  empty: string[];
}

export interface Rig extends AsyncDisposable {
  folder: string;
  compiled: Build;
  bundled: Build;
  env: Record<string, string>;
}

export async function openRig(): Promise<Rig> {
  const sandbox = await openSandbox(Deno.env);
  const { folder } = sandbox;
  const env = { ...sandbox.env, HOME: folder, PATH: offlineBrowserPath(folder), LANG: "C.UTF-8" };
  return { folder, env, ...await build(folder), [Symbol.asyncDispose]: () => sandbox[Symbol.asyncDispose]() };
}

async function build(folder: string): Promise<Pick<Rig, "compiled" | "bundled">> {
  const [hotdesk, empty] = [`${folder}/hotdesk`, `${folder}/empty`];
  await buildExecutable(hotdesk, {});
  await runTool("cp", ["-R", `${DIST}/bundle`, folder]);
  Deno.writeTextFileSync(`${empty}.js`, "if (Deno.args[0]) setTimeout(() => {}, 60000);");

  // The offline build has an older runtime, and the empty program has to have the same.
  const { runtime } = JSON.parse(await output({ folder, env: {} }, [hotdesk, "--version", "--json"]));
  const isOffline = runtime !== `Deno ${Deno.version.deno}`;
  const deno = isOffline ? `${ROOT}/.tools/deno-${runtime.split(" ")[1]}/bin/deno` : Deno.execPath();
  const env = isOffline ? { DENORT_BIN: deno, DENO_DIR: `${folder}/cache` } : undefined;
  const flags = ["--allow-all", "--no-check", "--no-config"];
  await runTool(deno, ["compile", ...flags, "--output", empty, `${empty}.js`], { cwd: folder, env });

  const run = (script: string): string[] => [Deno.execPath(), "run", ...flags, script];
  return {
    compiled: { name: `compiled, ${runtime}`, hotdesk: [hotdesk], empty: [empty] },
    bundled: {
      name: `bundled, Deno ${Deno.version.deno}`,
      hotdesk: run(`${folder}/bundle/main.js`),
      empty: run(`${empty}.js`),
    },
  };
}

/** A PATH whose Chromium looks up no names, so that its background traffic is not measured, and that a peer can attach to. */
function offlineBrowserPath(folder: string): string {
  const path = Deno.env.get("PATH") ?? "";
  const chromium = shellQuote(findProgram("chromium", path) ?? "false");
  const rules = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  const flags = `--no-proxy-server '--host-resolver-rules=${rules}' --remote-debugging-port=0`;
  const script = `#!/bin/sh\nexec ${chromium} ${flags} "$@"\n`;
  Deno.mkdirSync(`${folder}/bin`);
  Deno.writeTextFileSync(`${folder}/bin/chromium`, script, { mode: 0o755 });
  return `${folder}/bin:${path}`;
}

type Place = Pick<Rig, "folder" | "env">;

export function start(rig: Place, [program, ...args]: string[], options: Deno.CommandOptions = {}): Deno.ChildProcess {
  const stdio = { stdin: "null", stdout: "null", stderr: "null" } as const;
  return new Deno.Command(program, { args, cwd: rig.folder, env: rig.env, clearEnv: true, ...stdio, ...options })
    .spawn();
}

export async function send(process: Deno.ChildProcess, text: string): Promise<void> {
  const writer = process.stdin.getWriter();
  await Promise.allSettled([writer.write(new TextEncoder().encode(text)), writer.close()]);
}

/** What a command prints. A failure throws, so that it is never timed as a success. */
export async function output(rig: Place, command: string[], stdin = ""): Promise<string> {
  const process = start(rig, command, { stdin: "piped", stdout: "piped", stderr: "piped" });
  const [{ success, stdout, stderr }] = await Promise.all([process.output(), send(process, stdin)]);
  const decoder = new TextDecoder();
  if (!success) throw new Error(decoder.decode(stderr) || decoder.decode(stdout) || `${command[0]} failed`);
  return decoder.decode(stdout);
}

export async function until<T>(what: string, probe: () => T | Promise<T>): Promise<T> {
  const result = await poll(probe, { timeoutMs: 60_000, intervalMs: 5 });
  if (!result) throw new Error(`gave up waiting for ${what}`);
  return result;
}

/** Opens a browser window on this HTML, for `await using`. */
export async function openPage(rig: Rig, html: string): Promise<AsyncDisposable & { id: string }> {
  const path = Deno.makeTempFileSync({ dir: rig.folder, suffix: ".html" });
  Deno.writeTextFileSync(path, `<!doctype html><title>Form</title>${html}`);
  // On a desk apart, so that to the rows it is a person's window.
  const opener = { ...rig, env: { ...rig.env, HOTDESK_HOME: `${rig.folder}/desk` } };
  const window = (...args: string[]): Promise<string> => output(opener, [...rig.compiled.hotdesk, "window", ...args]);
  const id = (await window("open", `file://${path}`)).trim();
  // The row's own desk may have known another window by this id.
  await output(rig, [...rig.compiled.hotdesk, "windows"]);
  return { id, [Symbol.asyncDispose]: async () => void await window("close", "--window", id) };
}
