import { HotdeskError } from "../../src/base/errors.ts";
import { validate } from "../../src/base/schema.ts";
import { type Context, runLogged } from "../../src/commands/command.ts";
import { COMMANDS } from "../../src/commands/table.ts";

/** Runs a command from inside this process, with its input as a plan or an MCP client would write it. */
export async function invoke<Output = Record<string, unknown>>(
  name: string,
  input: object,
  context: Pick<Context, "desk" | "caller" | "signal">,
): Promise<Output> {
  if (!Object.hasOwn(COMMANDS, name)) throw new HotdeskError("usage", `there is no command ${JSON.stringify(name)}`);
  const command = await COMMANDS[name]();
  const where = (path: PropertyKey[]): string => [name, ...path].join(" ");
  return await runLogged(name, command, validate(command.input, input, { code: "usage", where }), context) as Output;
}
