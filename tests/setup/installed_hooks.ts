import { ROOT } from "../support/hotdesk.ts";

export const HOOKS_FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/hooks.json",
  gemini: ".gemini/settings.json",
  qwen: ".qwen/settings.json",
};

/** How each client spells a desktop tool, its shell tool and the events around them. */
export const SPELLINGS = {
  claude: { before: "PreToolUse", stop: "Stop", desktop: "mcp__macos-use__click", shell: "Bash" },
  codex: { before: "PreToolUse", stop: "Stop", desktop: "mcp__macos_use__click", shell: "Bash" },
  gemini: { before: "BeforeTool", stop: "AfterAgent", desktop: "mcp_macos-use_click", shell: "run_shell_command" },
  qwen: { before: "PreToolUse", stop: "Stop", desktop: "mcp__macos-use__click", shell: "run_shell_command" },
};

export const readJson = (path) => JSON.parse(Deno.readTextFileSync(path));

export const exampleSettings = (name) => readJson(`${ROOT}/hooks/${name}`);

export function writeFile(path, contents, options) {
  Deno.mkdirSync(path.slice(0, path.lastIndexOf("/")), { recursive: true });
  Deno.writeFileSync(path, typeof contents === "string" ? new TextEncoder().encode(contents) : contents, options);
}

/** The handlers that a client would run for an event. */
export function matchingHandlers({ hooks }, event, tool) {
  return (hooks[event] ?? []).filter(({ matcher = "" }) => new RegExp(matcher).test(tool)).flatMap(({ hooks }) =>
    hooks
  );
}

/** Runs them as a client would, and returns how each ended. */
export function fire(desk, settings, event, { tool, input = {}, shell = "/bin/sh", env } = {}) {
  const stdin = JSON.stringify({
    session_id: "s1",
    hook_event_name: event,
    cwd: desk.folder,
    transcript_path: `${desk.folder}/transcript`,
    ...tool && { tool_name: tool, tool_input: input, tool_use_id: "call1" },
  });
  const run = ({ command }) => desk.spawn([shell, "-c", command], { stdin, env }).done;
  return Promise.all(matchingHandlers(settings, event, tool).map(run));
}
