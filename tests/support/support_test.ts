import assert from "node:assert/strict";
import { ON_DESKTOP, testDesktop } from "./desktop.ts";

Deno.test("an app that dies fails its test with its stderr, and is not waited for", ON_DESKTOP, async () => {
  await using desktop = await testDesktop();
  await assert.rejects(desktop.openApp("person"), /ended before person had a window:[^]*IndexError/);
});
