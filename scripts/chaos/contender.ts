// A long-lived process that takes turns through the product's own code, as `hotdesk mcp` does, and so many times faster
// than a process for each turn could. Usage: contender.ts action|acquire|racer NAME LOG
import { HotdeskError } from "../../src/base/errors.ts";
import { startOperation } from "../../src/base/operation.ts";
import { writeText } from "../../src/base/stdio.ts";
import { delay } from "../../src/base/waiting.ts";
import { DESKTOP_POLICY, FOREGROUND } from "../../src/config/config.ts";
import { sameOwner } from "../../src/rules/lock.ts";
import { release } from "../../src/rules/turns.ts";
import { identifyCaller } from "../../src/presence/caller.ts";
import { withCall } from "../../src/turns/call.ts";
import { openDesk } from "../../src/turns/desk.ts";
import { windDown } from "../../src/turns/end_turn.ts";
import { takeTurn } from "../../src/turns/take_turn.ts";

const [kind, name, log] = Deno.args;
using desk = await openDesk(Deno.env);
const caller = identifyCaller(desk.env, desk.host);
const context = { desk, caller: { ...caller, agent: caller.lineage[0] }, ...startOperation(kind, Deno.env) };
const turn = { resource: FOREGROUND, policy: DESKTOP_POLICY };

const note = (line: string): void => Deno.writeTextFileSync(log, `${line}\n`, { append: true });

async function criticalSection(token: number, ms: number): Promise<void> {
  note(`enter ${name} ${token}`);
  await delay(ms);
  note(`leave ${name}`);
}

function act(ms: number): Promise<void> {
  return withCall(context, turn, async ({ fence }, { token }) => {
    await fence();
    await criticalSection(token, ms);
  });
}

async function acquireAndRelease(ms: number): Promise<void> {
  await criticalSection(await takeTurn(context, { ...turn, kept: true }), ms);
  await windDown(context, FOREGROUND, (lock, world) => release(lock, world, (held) => sameOwner(held, caller)));
}

if (kind === "racer") {
  // It takes one turn for each byte on stdin, and prints a dot whenever it is ready for another.
  writeText(Deno.stdout, ".");
  while (await Deno.stdin.read(new Uint8Array(1)) !== null) {
    await act(1);
    writeText(Deno.stdout, ".");
  }
} else {
  while (true) {
    // Now and then a section is long enough for a fault to land in it.
    await (kind === "action" ? act : acquireAndRelease)(Math.random() < 0.03 ? 50 : 1).catch((error) => {
      note(`refused ${name} ${HotdeskError.from(error).code}`);
      return delay(100);
    });
  }
}
