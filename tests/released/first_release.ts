// The program as it was first released, taken from this repository's history.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { ROOT, testDesk } from "../support/hotdesk.ts";

const COMMIT = "6877708a336bc47d6d5077f45dc15f30fbdbd1e4";

function whyItCannotRun() {
  if (!existsSync(`${ROOT}/.git`)) return "it comes from git's history, and this folder is not a git checkout";
  if (Deno.build.os === "darwin") return "it has no HOTDESK_NO_DESKTOP, so on a Mac it would move your own windows";
}

const obstacle = whyItCannotRun();
if (obstacle) console.log(`Skipping the tests that run the first release: ${obstacle}`);

/** The options of a test that calls `firstReleaseOn`. */
export const WITH_FIRST_RELEASE = { ignore: !!obstacle };

/** Another `testDesk` with the same variables and state folder as `desk`, whose hotdesk is the first release. */
export async function firstReleaseOn(desk) {
  const old = testDesk({ env: { ...desk.env, HOTDESK_HOME: desk.home } });
  const unpack = `git -C "$0" archive --output "$PWD/source.tar" ${COMMIT} && tar -xf source.tar`;
  // With the caller's HOME, git has the settings that let it read a checkout of another user's, as in a container.
  const { code, stderr } = await old.spawn(["sh", "-c", unpack, ROOT], { env: { HOME: Deno.env.get("HOME") } }).done;
  assert.equal(code, 0, `cannot take commit ${COMMIT} from git. If this clone is shallow, unshallow it.\n${stderr}`);
  const program = [Deno.execPath(), "run", "--allow-all", `${old.folder}/main.ts`];
  old.start = (args, options) => old.spawn([...program, ...args], options);
  return old;
}
