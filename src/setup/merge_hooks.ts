import type { HookEntries, HookGroup } from "../clients/client.ts";
import { isOwnHandler } from "./hook_entries.ts";
import { getValue, removeValue, setValue } from "./json_text.ts";

/** Settings whose hotdesk entries are exactly `wanted`. The user's own entries keep their text and their order. */
export function mergeHooks(text: string, wanted: HookEntries): string {
  const events = new Set([...Object.keys(wanted), ...hookedEvents(text)]);
  return [...events].reduce((merged, event) => mergeEvent(merged, event, wanted[event] ?? []), text);
}

/** The events that have an entry of ours. */
export function hookedEvents(text: string): string[] {
  const events = Object.entries(getValue(text, ["hooks"]) ?? {});
  return events.filter(([, groups]) => listed(groups).flatMap(handlersOf).some(isOwnHandler)).map(([event]) => event);
}

/**
 * Makes hotdesk's groups for one event exactly `wanted`. They are replaced where they stand, because Codex remembers
 * its approvals by position. Any that are left over are removed, as is a handler of ours inside a group of the user's.
 */
function mergeEvent(text: string, event: string, wanted: HookGroup[]): string {
  const path = ["hooks", event];
  const groups = listed(getValue(text, path)).map(handlersOf);
  const own = [...groups.keys()].filter((index) => groups[index].length > 0 && groups[index].every(isOwnHandler));

  let next = groups.length;
  for (const [rank, group] of wanted.entries()) text = setValue(text, [...path, own[rank] ?? next++], group);

  // Last to first, so that the indexes hold.
  for (const index of [...groups.keys()].reverse()) {
    if (own.indexOf(index) >= wanted.length) text = removeValue(text, [...path, index]);
    if (own.includes(index)) continue;
    for (const [position, handler] of [...groups[index].entries()].reverse()) {
      if (isOwnHandler(handler)) text = removeValue(text, [...path, index, "hooks", position]);
    }
  }
  return text;
}

function handlersOf(group: unknown): unknown[] {
  return listed((group as Partial<HookGroup> | null)?.hooks);
}

function listed(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
