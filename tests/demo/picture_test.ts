import assert from "node:assert/strict";
import { loopbackOnlyPath, ON_DESKTOP } from "../support/desktop.ts";
import { ROOT, testDesk } from "../support/hotdesk.ts";

const sizeOf = (png) => [16, 20].map((at) => new DataView(png.buffer).getUint32(at));

Deno.test("the picture task writes a small screenshot like the README's", ON_DESKTOP, async () => {
  await using desk = testDesk();
  const command = [Deno.execPath(), "task", "picture", `${desk.folder}/demo.png`];
  const { code, stderr } = await desk.spawn(command, { cwd: ROOT, env: { PATH: loopbackOnlyPath(desk.folder) } }).done;
  assert.equal(code, 0, stderr);
  const png = Deno.readFileSync(`${desk.folder}/demo.png`);
  assert.deepEqual(sizeOf(png), sizeOf(Deno.readFileSync(`${ROOT}/docs/demo.png`)));
  // An empty screen packs into about 5 kB.
  assert.ok(png.length > 30_000 && png.length < 150_000, `${png.length} bytes`);
});
