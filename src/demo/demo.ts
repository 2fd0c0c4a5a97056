import { ownCommand } from "../base/program.ts";
import type { AskingContext } from "../setup/permissions.ts";
import { fillForms, type FormResult } from "./form_scene.ts";
import { type InterruptionResult, interruptQueue } from "./interruption_scene.ts";
import { askFromCron, collide, type KeyboardResult, takeTurns } from "./keyboard_scenes.ts";
import { withStage } from "./set_stage.ts";
import { PERSON, type Stage } from "./stage.ts";
import { type DemoOptions, ownDesktop, privateDesktop } from "./venue.ts";

/** hotdesk can tell the person's keys from a tool's only between calls, so a turn or two may begin before it does. */
const MAX_TURNS_WHILE_TYPING = 2;

interface Scenes {
  without: KeyboardResult;
  with: KeyboardResult;
  /** What the cron job was told. */
  refusal?: string;
  background: FormResult;
  interruption: InterruptionResult;
}

export interface DemoResult extends Scenes {
  /** What hotdesk failed to prevent. */
  problems: string[];
}

export async function runDemo(context: AskingContext, options: DemoOptions): Promise<DemoResult> {
  await using venue = await (Deno.build.os === "linux" ? privateDesktop : ownDesktop)(context, options);
  const scenes = await withStage(context, { ...options, venue, program: ownCommand() }, play);
  options.say("");
  return { ...scenes, problems: problemsIn(scenes) };
}

async function play(stage: Stage): Promise<Scenes> {
  async function scene<Result>(title: string, act: (stage: Stage) => Promise<Result>): Promise<Result> {
    await stage.screen.activate(stage.windows.get(PERSON)!);
    stage.say(`\n${title}\n`);
    return act(stage);
  }
  return {
    without: await scene("1. Without hotdesk: three agents use the keyboard at once", collide),
    with: await scene("2. With hotdesk's hook: the same three agents", takeTurns),
    refusal: await scene("3. A cron job asks for the keyboard", askFromCron),
    background: await scene("4. In the background: the agents fill in forms while the person types", fillForms),
    interruption: await scene("5. The person interrupts a queue", interruptQueue),
  };
}

export function problemsIn(
  { with: turns, refusal, background: { forms, correct, person }, interruption }: Scenes,
): string[] {
  return [
    turns.misdelivered !== 0 && `${turns.misdelivered} keystrokes were misdelivered with hotdesk`,
    turns.focus !== PERSON && "the focus did not go back to the person",
    refusal === undefined && "the cron job was let in",
    correct < forms && `only ${correct} of ${forms} forms were right`,
    !person.intact && "the person's window did not get what the person typed",
    person.focusLosses > 0 && "the person's window lost the focus",
    interruption.turnsMeanwhile > MAX_TURNS_WHILE_TYPING &&
    `${interruption.turnsMeanwhile} turns began while the person typed`,
    !interruption.intact && "the person's window did not come back while they typed",
  ].filter((problem) => problem !== false);
}
