import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { appRequest } from "../../src/desktop/linux/app_request.ts";
import { parseEntry } from "../../src/desktop/linux/desktop_entry.ts";
import { testDesk } from "../support/hotdesk.ts";

Deno.test("Text Editor's private data folder goes when it quits, and stays when it crashes", async () => {
  await using desk = testDesk();
  const program = `${desk.folder}/gnome-text-editor`;
  const script = '#!/bin/sh\nmkdir "$XDG_DATA_HOME" && touch "$XDG_DATA_HOME/draft" && exit "$CODE"\n';
  Deno.writeTextFileSync(program, script, { mode: 0o755 });
  const entry = parseEntry(
    "editor",
    "/editor.desktop",
    `[Desktop Entry]\nType=Application\nName=E\nExec=${program} %U`,
  );
  const desktop = { env: new Map([["XDG_RUNTIME_DIR", desk.folder]]), running: [] };
  for (const [CODE, isLeft] of [["0", false], ["3", true]]) {
    const { command, variables } = appRequest(entry, { url: "about:blank" }, desktop);
    assert.equal((await desk.spawn(command, { env: { ...variables, CODE } }).done).code, Number(CODE));
    assert.equal(existsSync(variables.XDG_DATA_HOME), isLeft);
  }
});
