import assert from "node:assert/strict";
import { ON_DESKTOP } from "../support/desktop.ts";
import { PROGRAM, ROOT, testDesk } from "../support/hotdesk.ts";

Deno.test("for a minute, agents under kills, stops and a browser restart do a person no harm", ON_DESKTOP, async () => {
  await using desk = testDesk();
  const trial = [Deno.execPath(), "run", "--allow-all", `${ROOT}/scripts/chaos/main.ts`, "trial", "--minutes", 1];
  const program = PROGRAM.length === 1 ? ["--program", ...PROGRAM] : [];
  const { code, stdout, stderr } = await desk.spawn([...trial, ...program]).done;
  assert.equal(code, 0, stdout + stderr);
  assert.match(stdout, /Trial: 20 agents[^]*[1-9]\d* browser restarts[^]*the person's keys lost: 0\n/);
});
