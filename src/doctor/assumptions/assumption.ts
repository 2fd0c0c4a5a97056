// What an assumption is, and what its trial is given.
import type { Element, Habit } from "../../desktop/content.ts";
import type { Dump } from "../../desktop/dump.ts";
import type { Cover, Stage, StageTools } from "./stage.ts";
import { type App, CHROME, SAFARI, type TestWindow, TEXTEDIT } from "./test_window.ts";

export interface Trial extends StageTools {
  app: App;
  stage: Stage;
  /** It starts behind the witness, and what it received before does not count. */
  target: TestWindow;
  keepDump(dump: Dump): void;
}

export interface Assumption {
  apps: App[];
  /** Absent where it cannot matter, as when real input brings the window forward. */
  covers?: Cover[];
  /** What is recorded for the driver, as true if the trial holds and false if it does not. */
  habit?: Habit;
  /**
   * Opens every background route in the trial's window, whatever an earlier self-test recorded. A `habit` does so too.
   */
  opensRoutes?: boolean;
  /** It throws unless the assumption holds. */
  trial(trial: Trial): Promise<void>;
}

export const BROWSERS: App[] = [SAFARI, CHROME];
export const ALL_APPS: App[] = [...BROWSERS, TEXTEDIT];
export const BOTH_COVERS: Cover[] = ["uncovered", "covered"];

export const named = (name: string) => (element: Element): boolean => element.name === name && !element.chrome;
/** Unlike any text that an earlier trial typed. */
export const newWord = (): string => `n${Math.round(performance.now())}`;
