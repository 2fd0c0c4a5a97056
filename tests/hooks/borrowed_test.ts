// Clients that run the entries which were written for another.
import assert from "node:assert/strict";
import { testDesk } from "../support/hotdesk.ts";
import { holder } from "../support/turns.ts";

const CURSOR = { cursor_version: "3.1", conversation_id: "c", hook_event_name: "preToolUse", tool_use_id: "1" };
const VS_CODE = { timestamp: "2026-12-26T10:00:00Z", session_id: "v", hook_event_name: "PreToolUse", tool_use_id: "1" };
const COPILOT = { timestamp: "2026-12-26T10:00:00Z", session_id: "p", hook_event_name: "PreToolUse" };
const PRESS = { tool_input: { command: "xdotool key a" } };

const send = (desk, client, payload) =>
  desk.run(["hook", "--client", client, "--gated"], { stdin: JSON.stringify(payload) });

Deno.test("an unrelated tool is never denied, even with a broken config", async () => {
  await using desk = testDesk({ config: { tll: 1 } });
  for (const [entry, payload] of [["claude", CURSOR], ["claude", VS_CODE], ["copilot", VS_CODE], ["claude", COPILOT]]) {
    for (const fields of [{ tool_name: "read_file" }, { hook_event_name: "SessionStart" }]) {
      const { code, stdout } = await send(desk, entry, { ...payload, ...fields });
      assert.deepEqual([code, stdout], [0, ""], JSON.stringify([entry, payload, fields]));
    }
  }
});

Deno.test("each is its own owner, and is denied in words that it reads", async () => {
  const cases = [
    [{ ...CURSOR, tool_name: "Shell" }, "stop", "cursor:c", "agent_message"],
    [{ ...VS_CODE, tool_name: "run_in_terminal" }, "Stop", "vscode:v", "reason"],
    [{ ...COPILOT, tool_name: "Bash" }, "Stop", "copilot:p", "permissionDecisionReason"],
  ];
  await using desk = testDesk();
  await using cron = testDesk({ env: { HOTDESK_ATTENDED: "0" } });
  for (const [payload, hook_event_name, owner, field] of cases) {
    await send(desk, "claude", { ...payload, ...PRESS });
    assert.equal(await holder(desk), owner);
    await send(desk, "claude", { ...payload, hook_event_name, tool_name: undefined });
    assert.equal(await holder(desk), undefined);
    const { code, stdout } = await send(cron, "claude", { ...payload, ...PRESS });
    assert.equal(code, 2);
    assert.match(JSON.parse(stdout)[field], /nobody is watching/);
  }
});

Deno.test("a call that two entries opened is closed by one event", async () => {
  await using desk = testDesk();
  const call = { ...VS_CODE, tool_name: "mcp_macos-use_click" };
  await Promise.all([send(desk, "claude", call), send(desk, "copilot", call)]);
  await send(desk, "claude", { ...call, hook_event_name: "PostToolUse" });
  assert.deepEqual((await desk.json(["status"])).locks.map(({ owner, calls }) => [owner, calls]), [["vscode:v", 0]]);
});
