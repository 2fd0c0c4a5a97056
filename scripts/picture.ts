// deno task picture [FILE]
// Plays the demo's background scene on a private desktop, and saves a screenshot of its end for the README.
import { findProgram } from "../src/base/find_program.ts";
import { startOperation } from "../src/base/operation.ts";
import { shellQuote } from "../src/base/text.ts";
import { poll } from "../src/base/waiting.ts";
import { fillForms } from "../src/demo/form_scene.ts";
import { withStage } from "../src/demo/set_stage.ts";
import { AGENTS, PERSON, type Stage } from "../src/demo/stage.ts";
import type { Rect } from "../src/desktop/input.ts";
import { Display, OP, pair } from "../src/desktop/linux/x11/display.ts";
import { encodePng } from "../src/desktop/linux/x11/png.ts";
import { xidOf } from "../src/desktop/linux/x11/window_manager.ts";
import { openSandbox, type Sandbox } from "../src/sandbox/sandbox.ts";
import { ROOT, runScript } from "./build/tools.ts";

/** The part of the screen that is saved, from its top left corner. */
const [WIDTH, HEIGHT] = [1280, 640];
const WALLPAPER = 0xcbd5e1;
/** The agents' windows overlap in a row, and the person's lies over all three. */
const PLACES: [who: string, Rect][] = [
  ...AGENTS.map((agent, i): [string, Rect] => [agent, { x: 20 + 370 * i, y: 20, width: 500, height: 400 }]),
  [PERSON, { x: 335, y: 280, width: 610, height: 340 }],
];

// From the X protocol.
const CLEAR_AREA = 61;
const BACKGROUND_PIXEL = 1 << 1;
const X_Y_WIDTH_HEIGHT = 0b1111;
const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;

await runScript(async () => {
  if (Deno.build.os !== "linux") throw new Error("The picture is taken on a private desktop, which needs Linux");
  const [file = `${ROOT}/docs/demo.png`] = Deno.args;
  await using venue = await openSandbox(Deno.env);
  hideBrowserWarnings(venue);
  const program = [Deno.execPath(), "run", "--allow-all", `${ROOT}/main.ts`];
  const png = await withStage(startOperation("picture", Deno.env), { venue, program, say: console.log }, takePicture);
  Deno.writeFileSync(file, png);
  console.log(`Wrote ${file}`);
});

/** Run as root, Chromium puts a warning about its flags above the page, unless it is given `--test-type`. */
function hideBrowserWarnings({ folder, env }: Sandbox): void {
  const chromium = findProgram("chromium", Deno.env.get("PATH"));
  if (!chromium) throw new Error("The picture needs chromium. `scripts/demo` installs it");
  Deno.mkdirSync(`${folder}/bin`);
  const script = `#!/bin/sh\nexec ${shellQuote(chromium)} --test-type "$@"\n`;
  Deno.writeTextFileSync(`${folder}/bin/chromium`, script, { mode: 0o755 });
  env.PATH = `${folder}/bin:${Deno.env.get("PATH")}`;
}

async function takePicture(stage: Stage): Promise<Uint8Array> {
  using display = Display.open(new Map(Object.entries(stage.env)))!;
  display.tell(OP.changeWindowAttributes, 0, display.root, BACKGROUND_PIXEL, WALLPAPER);
  display.tell(CLEAR_AREA, 0, display.root, 0, 0);
  for (const [who, { x, y, width, height }] of PLACES) {
    display.tell(OP.configureWindow, 0, xidOf(stage.windows.get(who)!), X_Y_WIDTH_HEIGHT, x, y, width, height);
  }
  await display.sync();
  await stage.screen.activate(stage.person.window);

  const { forms, correct, person } = await fillForms(stage);
  if (correct < forms || !person.intact || person.focusLosses > 0) {
    throw new Error("The scene went wrong, so no picture was taken");
  }
  return await encodePng(WIDTH, HEIGHT, await stillPixels(display));
}

/** The screen, once two looks in a row show that the browser has finished painting. */
async function stillPixels(display: Display): Promise<Uint32Array> {
  let last: Uint32Array | undefined;
  const still = await poll(async () => {
    const before = last;
    const image = await display.ask(OP.getImage, Z_PIXMAP, display.root, 0, pair(WIDTH, HEIGHT), ALL_PLANES);
    last = new Uint32Array(image!.buffer, 32);
    return last.every((pixel, i) => pixel === before?.[i]) && last;
  }, { timeoutMs: 10_000, intervalMs: 200 });
  if (!still) throw new Error("The screen kept changing, so no picture was taken");
  return still;
}
