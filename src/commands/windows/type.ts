import * as z from "zod/mini";
import * as typing from "../../automation/typing.ts";
import { HotdeskError } from "../../base/errors.ts";
import { about, validate } from "../../base/schema.ts";
import { type Context, defineCommand } from "../command.ts";
import { activation, activationFields, elementFields, oneElement, reasonGiven, renderAction } from "./shared.ts";

const MAX_TEXT_LENGTH = 1_000_000;

/** Typed as keys, a control character would be a command: Escape, Backspace, Ctrl-C. */
const typable = z.string().check(
  z.maxLength(MAX_TEXT_LENGTH),
  z.refine((text) => !/[^\P{Cc}\r\n\t]|\p{Cs}/u.test(text), "holds a control character other than newline or tab"),
);

export const type = defineCommand({
  summary: "Put exactly this text in a field, editor or terminal, or set a slider",
  example: 'hotdesk type 17 "a@example.com"',
  input: z.strictObject({
    ...elementFields,
    text: about("The new contents; empty clears the field", z.optional(typable)),
    append: about("Add it to what the field holds", z.optional(z.boolean())),
    submit: about("Then press Enter", z.optional(z.boolean())),
    keepFocus: about("Stay in the field, so its suggestions stay open", z.optional(z.boolean())),
    stdin: about("Read the text from stdin, less one final newline; use it for secrets", z.optional(z.boolean())),
    ...activationFields,
  }).check(
    oneElement,
    z.refine(({ text, stdin }) => (text === undefined) === !!stdin, {
      path: ["text"],
      message: "give either the text or --stdin",
    }),
    reasonGiven,
  ),
  positionals: ["ref", "text"],
  standIns: { ref: ["target", "near"] },
  reach: "background",
  offeredTo: ["plan", "mcp"],
  terminalOnly: ["stdin"],
  async run(input, context) {
    const text = (input.text ?? await readStdin(context)).replace(/\r\n?/g, "\n");
    const result = await typing.type(context, input, { ...input, text }, activation("type", input));
    // Text from stdin may be a secret, and the field now holds it.
    if (input.stdin) delete result.element?.value;
    return result;
  },
  render: renderAction,
});

async function readStdin({ terminal, signal }: Context): Promise<string> {
  if (!terminal) {
    throw new HotdeskError("usage", "stdin is for the command line only", { hint: "Give the text itself" });
  }
  let text = "";
  const collect = new WritableStream<string>({
    write(piece): void {
      text += piece;
      if (text.length <= MAX_TEXT_LENGTH + "\r\n".length) return;
      throw new HotdeskError("too_large", `stdin holds more than the ${MAX_TEXT_LENGTH} characters that can be typed`);
    },
  });
  await Deno.stdin.readable.pipeThrough(new TextDecoderStream()).pipeTo(collect, { signal, preventCancel: true });
  return validate(typable, text.replace(/\r?\n$/, ""), { code: "usage", where: () => "stdin" });
}
