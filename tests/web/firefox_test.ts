import { ON_DESKTOP } from "../support/desktop.ts";
import { ACTIVATE } from "../windows/scene.ts";
import { webScene } from "./scene.ts";

Deno.test("what Firefox cannot do in the background, it does with --activate", ON_DESKTOP, async ({ step }) => {
  await using scene = await webScene(step, {}, { browser: "firefox", humanQuiet: "200ms" });
  const { desk, run, fails, said } = scene;
  Deno.writeTextFileSync(`${desk.folder}/cv.txt`, "");
  await scene.show(
    `<p onmouseenter="say('hovered')" style="width: 5em">Account</p>
    <p ondblclick="say('twice')">Title</p><p oncontextmenu="say('menu'); return false">photo.png</p>
    <textarea aria-label="Cell" onkeydown="if (event.key === 'Enter') say('Enter after ' + value)"></textarea>
    <label>Resume <input type="file" onchange="say(files[0].name)"></label>`,
    ...ACTIVATE,
  );
  const heard = [];
  for (
    const [words, ...reports] of [
      [["hover", "--target", "Account"], "hovered"],
      [["click", "--target", "Title", "--double"], "twice"],
      [["click", "--target", "photo.png", "--right"], "menu"],
      [["type", "--target", "Cell", "a\n\tb"]],
      [["key", "Enter", "--target", "Cell"], "Enter after a\n\tb"],
      [["upload", "--target", "Resume", "cv.txt"], "cv.txt"],
    ]
  ) {
    await step(words.join(" ").replace(/\s+/g, " "), async () => {
      await scene.undisturbed(() => fails("needs_foreground", ...words));
      await run(...words, ...ACTIVATE);
      heard.push(...reports);
      await said(...heard);
      await scene.personIsBack();
    });
  }
});
