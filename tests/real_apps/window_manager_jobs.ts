// The tests of the person's focus and keys, which the suite runs under Openbox, under other window managers.
import assert from "node:assert/strict";
import { listFolder } from "../../src/base/files.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { ROOT } from "../support/hotdesk.ts";

const FILES = [
  "tests/turns/focus_test.ts",
  ...listFolder(`${ROOT}/tests/person`).filter((name) => name.endsWith("_test.ts")).sort()
    .map((name) => `tests/person/${name}`),
];

for (const manager of listFolder(`${ROOT}/tests/support/window_managers`).sort()) {
  for (const file of FILES) {
    Deno.test(`${file} passes under ${manager}`, ON_DESKTOP, async () => {
      const { success } = await new Deno.Command(Deno.execPath(), {
        args: ["test", "--allow-all", "--no-check", file],
        cwd: ROOT,
        env: { HOTDESK_TEST_WINDOW_MANAGER: manager },
        stdin: "null",
      }).spawn().status;
      assert.ok(success, `to repeat it: HOTDESK_TEST_WINDOW_MANAGER=${manager} scripts/test ${file}`);
    });
  }
}
