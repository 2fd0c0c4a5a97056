const [command, ...rest] = Deno.args;

// Only the debug log shows stacks, and each missing state file would cost one.
if (!Deno.env.get("HOTDESK_DEBUG")) Error.stackTraceLimit = 0;

async function dispatch(): Promise<number> {
  // Every tool call of every agent starts `hook`, so it goes past the command line's parser and schemas.
  const guardOnly = command === "guard" && rest.includes("--hook");
  if ((command === "hook" || guardOnly) && !rest.includes("--help") && !rest.includes("-h")) {
    return (await import("./src/hooks/main.ts")).hookMain(rest, guardOnly);
  }
  if (command === "keeper") return (await import("./src/cli/keeper.ts")).keeperMain();
  if (command === "selection-holder") return (await import("./src/cli/selection_holder.ts")).selectionHolderMain();
  return (await import("./src/cli/main.ts")).cliMain(Deno.args);
}

// Not awaited: in the bundle the other chunks import this one, and would wait for it to finish.
dispatch().then(Deno.exit);
