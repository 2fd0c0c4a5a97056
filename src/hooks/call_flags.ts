// An empty file for each gated call that has yet to end, named after its session. An after-tool entry looks for one
// before it starts hotdesk, so that an ordinary tool call does not pay for those events.
import { fileKey, ifExists, listFolder, makePrivateFolder, removeFile } from "../base/files.ts";
import { HOOKED_CLIENTS } from "../clients/mod.ts";
import { CALL_FLAGS } from "../config/config.ts";
import type { GatedUse } from "../gates/find_gate.ts";
import { describeFailure } from "../store/store.ts";
import type { Desk } from "../turns/desk.ts";
import type { HookEvent } from "./event.ts";

/** A session that was killed leaves its flags behind. */
const STALE_MS = 86_400_000;

/** `entry` is the client that the hook entry was written for, whose variable it will look up. */
export function updateCallFlags(
  { home, env }: Desk,
  entry: string | undefined,
  event: HookEvent,
  uses: GatedUse[],
): void {
  const variable = HOOKED_CLIENTS.find(({ name }) => name === entry)?.hooks.sessionVariable;
  if (!variable) return;
  const folder = `${home}/${CALL_FLAGS}`;
  const prefix = `${env.get(variable)?.replaceAll("/", "") || "unknown"}.${fileKey(event.subagent ?? "")}.`;
  const flags = uses.map(({ id, name }) => `${folder}/${prefix}${fileKey(id ?? name)}`);
  try {
    makePrivateFolder(folder);
    if (event.moment === "before") return flags.forEach((path) => Deno.writeTextFileSync(path, ""));
    if (event.moment === "after" || event.moment === "skipped") return flags.forEach(removeFile);
    for (const name of listFolder(folder)) {
      const madeAt = ifExists(() => Deno.statSync(`${folder}/${name}`))?.mtime ?? 0;
      if (name.startsWith(prefix) || Date.now() - +madeAt > STALE_MS) removeFile(`${folder}/${name}`);
    }
  } catch (error) {
    throw describeFailure({ home }, error);
  }
}
