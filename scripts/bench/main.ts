// deno task bench [ROW]...
import { cpus, loadavg, totalmem } from "node:os";
import { oneLine } from "../../src/base/text.ts";
import { runScript } from "../build/tools.ts";
import { actions } from "./actions.ts";
import { batch } from "./batch.ts";
import { discover, mcp, text } from "./discover.ts";
import { growth } from "./growth.ts";
import { person } from "./person.ts";
import { openRig, type Rig } from "./rig.ts";
import { sharing } from "./sharing.ts";
import { HEADER, type Line, markdown } from "./table.ts";
import { gap, hook, kill, waiting } from "./turns.ts";

type Row = (rig: Rig) => AsyncGenerator<Line>;

const ROWS: Record<string, Row> = {
  actions,
  hook,
  gap,
  kill,
  waiting,
  sharing,
  person,
  discover,
  mcp,
  growth,
  text,
  batch,
};

await runScript(async () => {
  const names = Deno.args.length > 0 ? Deno.args : Object.keys(ROWS);
  const unknown = names.find((name) => !Object.hasOwn(ROWS, name));
  if (unknown) throw new Error(`There is no row "${unknown}". The rows are ${Object.keys(ROWS).join(", ")}`);

  const hardware = `${navigator.hardwareConcurrency} cores of ${cpus()[0].model}, ${
    Math.round(totalmem() / 2 ** 30)
  } GB`;
  console.log(`${hardware}, Linux ${Deno.osRelease()}; load ${loadavg()[0].toFixed(1)} at the start.`);
  await using rig = await openRig();
  console.log(`Times are medians unless a row says otherwise.\n\n${HEADER}`);
  for (const name of names) {
    try {
      const env = { ...rig.env, HOTDESK_HOME: `${rig.folder}/desk-${name}` };
      for await (const line of ROWS[name]({ ...rig, env })) console.log(markdown(line));
    } catch (error) {
      console.log(markdown({ what: name, measured: `could not run: ${oneLine((error as Error).message, 200)}` }));
      Deno.exitCode = 1;
    }
  }
});
