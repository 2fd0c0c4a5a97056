import assert from "node:assert/strict";
import { delay } from "../../src/base/waiting.ts";
import { Turnstile } from "../../src/desktop/linux/atspi/turnstile.ts";

const ON_LINUX = { ignore: Deno.build.os !== "linux" };

Deno.test("one caller's questions to an app are open together, and never with another's", ON_LINUX, async () => {
  using one = new Turnstile(Deno.pid);
  using other = new Turnstile(Deno.pid);
  const log = [];
  const ask = (name) => async () => {
    log.push(`${name} asks`);
    await delay(1);
    log.push(`${name} hears`);
  };
  await Promise.all([one.pass(ask("one")), other.pass(ask("other")), one.pass(ask("one"))]);
  assert.deepEqual(log, ["one asks", "one asks", "one hears", "one hears", "other asks", "other hears"]);
});

Deno.test("a caller that never leaves is passed, and holds nobody up once it has gone", ON_LINUX, async () => {
  using next = new Turnstile(Deno.pid);
  using entry = Deno.openSync(`/proc/${Deno.pid}/stat`);
  entry.lockSync(true);
  assert.equal(await next.pass(() => Promise.resolve("first")), "first");
  assert.equal(await next.pass(() => Promise.resolve("second")), "second");
  entry.unlockSync();
  await delay(1);
  await entry.lock(true);
});
