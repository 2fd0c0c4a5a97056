import { formatDuration } from "../base/duration.ts";
import { HotdeskError } from "../base/errors.ts";
import type { InstalledClient } from "../clients/mod.ts";
import type { Check } from "../desktop/content.ts";
import { lastSeen } from "../journal/seen.ts";
import { type Installation, MARK } from "../setup/hook_entries.ts";
import { getValue } from "../setup/json_text.ts";
import { hookedEvents } from "../setup/merge_hooks.ts";
import { planSetup } from "../setup/plan.ts";
import { readExactly } from "../setup/user_file.ts";

type Finding = Omit<Check, "name">;

/**
 * Whether a client's hooks are installed, current and being run. There is an installation for each path by which this
 * program can be started, and none while the config is broken.
 */
export function checkClient(client: InstalledClient, home: string, installations: Installation[]): Check {
  try {
    return { name: client.title, ...examine(client, home, installations) };
  } catch (error) {
    const fix = `Mend that file, then run \`hotdesk setup ${client.name}\``;
    return { name: client.title, status: "fail", detail: HotdeskError.from(error).message, fix };
  }
}

function examine(client: InstalledClient, home: string, installations: Installation[]): Finding {
  if (installations.length === 0) return { status: "warn", detail: "not checked", fix: "Mend the config first" };
  const fix = `Run \`hotdesk setup ${client.name}\``;
  const [outdated] = installations
    .map((installation) => planSetup(client, { ...installation, mcp: false }).flatMap(({ parts }) => parts))
    .sort((a, b) => a.length - b.length);
  const settings = readExactly(client.hooksFile)?.trim() ?? "";

  const isInstalled = client.wholeFile ? settings.includes(MARK) : hookedEvents(settings).length > 0;
  if (!isInstalled) return { status: "warn", detail: "hooks not installed", fix };
  if (outdated.includes("hooks")) {
    return { status: "fail", detail: "hooks out of date: the executable, `wait`, the gates or the file changed", fix };
  }
  const { offSwitch } = client;
  if (offSwitch && getValue(settings, offSwitch.path) === offSwitch.value) {
    const setting = offSwitch.path.join(".");
    return { status: "fail", detail: "all hooks are turned off", fix: `Remove ${setting} from ${client.hooksFile}` };
  }

  const seen = lastSeen(home, client.name);
  const detail = `hooks installed, ${seen ? `last seen ${formatDuration(Date.now() - +seen)} ago` : "not seen yet"}`;
  const seenSinceChange = seen && seen >= Deno.statSync(client.hooksFile).mtime!;
  if (client.approval && !seenSinceChange) return { status: "warn", detail, fix: client.approval };
  if (outdated.length > 0) return { status: "warn", detail: `${detail}; ${outdated.join(" and ")} out of date`, fix };
  return { status: "ok", detail };
}
