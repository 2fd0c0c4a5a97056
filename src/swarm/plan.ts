// What a plan is, and the check of all of it that comes before any of it runs.
import * as z from "zod/mini";
import { HotdeskError } from "../base/errors.ts";
import { name, validate } from "../base/schema.ts";
import { closest, quote } from "../base/text.ts";
import type { WindowId } from "../desktop/screen.ts";
import type { TurnContext } from "../turns/context.ts";

export const MAX_TASKS = 1000;
export const MAX_STEPS = 200;

/** What a task can be marked as having, each with why it needs the foreground. */
export const MARKS = {
  "human-verification": "it has a human-verification check",
  "security-dialog": "it has a security dialog",
  "payment-check": "it has a payment check",
} as const;

export type Mark = keyof typeof MARKS;

/** As much of a command as a plan needs. */
export interface StepCommand {
  input: z.ZodMiniType<unknown>;
  reach: string;
  terminalOnly?: string[];
  run(input: unknown, context: TurnContext): Promise<object>;
}

export type StepCommands = ReadonlyMap<string, StepCommand>;

export interface Step {
  do: string;
  command: StepCommand;
  /** As the command parsed it. Its window is filled in when it runs. */
  input: { activate?: boolean; reason?: string; wait?: number; url?: string; file?: string };
}

/** It has either a `url`, to load in one of the batch's windows, or a `window` that is already open. */
export interface Task {
  name: string;
  url?: string;
  window?: WindowId;
  has: Mark[];
  steps: Step[];
}

export interface Plan {
  app?: string;
  private: boolean;
  reuse: boolean;
  tasks: Task[];
}

const planSchema = z.strictObject({
  format: z.optional(z.literal(1)),
  app: z.optional(name),
  private: z._default(z.boolean(), false),
  reuse: z._default(z.boolean(), true),
  tasks: z.array(z.unknown()).check(z.minLength(1), z.maxLength(MAX_TASKS)),
});

const taskSchema = z.strictObject({
  name,
  url: z.optional(z.string()),
  window: z.optional(z.string().check(z.regex(/^w\d{1,20}$/, "expected an id such as w91"))),
  has: z._default(z.array(z.enum(Object.keys(MARKS) as Mark[])), []),
  steps: z.array(z.unknown()).check(z.minLength(1), z.maxLength(MAX_STEPS)),
});

const stepSchema = z.looseObject({ do: z.string() });

/** A step acts in its task's window, where no element has a number yet, so it names its elements. */
const NOT_IN_STEPS = ["window", "app", "ref", "toRef"];
const SOME_WINDOW = "w0";

export function parsePlan(written: unknown, commands: StepCommands): Plan {
  const { format: _, tasks: writtenTasks, ...settings } = check(planSchema, written, "the plan");
  const parsers = new Map(Array.from(commands, ([name, command]) => [name, stepParser(name, command)]));
  const tasks = writtenTasks.map((task, index) => parseTask(task, index, parsers));
  for (const field of ["name", "window"] as const) {
    const values = tasks.map((task) => task[field]);
    const repeat = values.findIndex((value, index) => value !== undefined && values.indexOf(value) < index);
    if (repeat < 0) continue;
    const first = values.indexOf(values[repeat]);
    throw badPlan(`${placeOf(tasks[repeat])}, ${field}: tasks ${first + 1} and ${repeat + 1} have the same one`);
  }
  return { ...settings, tasks };
}

/** `task "signup"`, or with a step's index `task "signup", step 2`. */
export function placeOf({ name }: Pick<Task, "name">, step?: number): string {
  return `task ${quote(name)}${step === undefined ? "" : `, step ${step + 1}`}`;
}

export function badPlan(message: string, hint?: string): HotdeskError {
  return new HotdeskError("bad_plan", message, { hint });
}

type StepParser = (fields: object, place: string) => Step;

function parseTask(written: unknown, index: number, parsers: Map<string, StepParser>): Task {
  const named = z.object({ name }).safeParse(written).data;
  const place = named ? placeOf(named) : `task ${index + 1}`;
  const task = check(taskSchema, written, place);
  if ((task.url === undefined) === (task.window === undefined)) {
    throw badPlan(`${place}, url: give either a url to load, or a window that is already open`);
  }
  const url = task.url === undefined ? undefined : parsers.get("navigate")!({ url: task.url }, place).input.url;
  return { ...task, url, steps: task.steps.map((step, at) => parseStep(step, placeOf(task, at), parsers)) };
}

function parseStep(written: unknown, place: string, parsers: Map<string, StepParser>): Step {
  const { do: name, ...fields } = check(stepSchema, written, place);
  const parse = parsers.get(name);
  if (parse) return parse(fields, place);
  const names = [...parsers.keys()];
  const meant = closest(name.slice(0, 40), names);
  throw badPlan(`${place}, do: unknown step; ${meant ? `did you mean "${meant}"?` : `use ${names.join(", ")}`}`);
}

function stepParser(name: string, command: StepCommand): StepParser {
  const leftOut = [...NOT_IN_STEPS, ...command.terminalOnly ?? []];
  const keys = Object.keys((command.input as z.ZodMiniObject).shape).filter((key) => !leftOut.includes(key));
  const outline = z.strictObject(
    Object.fromEntries(keys.map((key) => [key, z.optional(z.unknown())])),
  );
  return (fields, place) => {
    const input = check(command.input, { ...check(outline, fields, place), window: SOME_WINDOW }, place);
    return { do: name, command, input: input as Step["input"] };
  };
}

function check<Output>(schema: z.ZodMiniType<Output>, written: unknown, place: string): Output {
  const where = ([field]: PropertyKey[]): string => field === undefined ? place : `${place}, ${String(field)}`;
  return validate(schema, written, { code: "bad_plan", where });
}
