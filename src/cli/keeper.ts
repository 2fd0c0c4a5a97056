import { EXIT } from "../base/errors.ts";
import { dropped, startOperation } from "../base/operation.ts";
import { type Config, DEFAULT_CONFIG } from "../config/config.ts";
import { loadCachedConfig } from "../config/load.ts";
import { openDesk, stateFolder } from "../turns/desk.ts";
import { keep } from "../turns/keeper.ts";

/** The detached process that a turn starts. Nobody types this command. */
export async function keeperMain(): Promise<number> {
  const home = stateFolder(Deno.env);
  // It has no stderr, which would keep its starter's pipe open.
  const print = (text: string): void =>
    Deno.writeTextFileSync(`${home}/keeper.log`, text, { append: true, mode: 0o600 });
  const op = startOperation("keeper", Deno.env, undefined, print);
  // A mistake in the config must not leave the person unguarded.
  const readConfig = async (): Promise<Config> =>
    await loadCachedConfig(home).catch(dropped(op, "reading the config")) ?? DEFAULT_CONFIG;
  using desk = await openDesk(Deno.env, await readConfig());
  desk.host.detach();
  await keep({ desk, ...op }, readConfig).catch(dropped(op, "keeping"));
  return EXIT.done;
}
