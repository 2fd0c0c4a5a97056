import type { CommandLoaders } from "../command.ts";
import { windowCommands } from "../windows/mod.ts";
import type { Steps } from "./plan_input.ts";

export async function loadSteps(): Promise<Steps> {
  const loading = Object.entries(windowCommands).map(async ([name, load]) => [name, await load()] as const);
  return new Map((await Promise.all(loading)).filter(([, { offeredTo }]) => offeredTo?.includes("plan")));
}

export const swarmCommands: CommandLoaders = {
  "classify": async () => (await import("./classify.ts")).classify(await loadSteps()),
  "batch": async () => (await import("./batch.ts")).batch(await loadSteps()),
  "operator serve": async () => (await import("./operator.ts")).serve(await loadSteps()),
  "operator show": async () => (await import("./operator.ts")).show,
  "submit": async () => (await import("./batch.ts")).submit(await loadSteps()),
};
