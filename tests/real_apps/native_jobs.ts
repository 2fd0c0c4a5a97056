// Everyday jobs in native apps that others wrote, done through the executable alone and judged by the files that result.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { ifExists } from "../../src/base/files.ts";
import { becomes, commandsIn } from "../native/scene.ts";
import { personScene } from "../person/scene.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { ACTIVATE } from "../windows/scene.ts";

/** Each job runs while the person types, and must cost them no key. */
function inApp(name, jobs) {
  Deno.test(name, ON_DESKTOP, async ({ step }) => {
    await using scene = await personScene();
    const path = (file) => `${scene.desk.folder}/${file}`;
    await jobs({
      ...{ scene, step, path },
      job: (name, work) => step(name, async () => assert.equal(await scene.keysLostDuring(work), 0)),
      read: (file) => ifExists(() => Deno.readTextFileSync(path(file))),
      dialogOf: ({ opened: [{ id }] }) => commandsIn(scene, id),

      /** Starts the app, on a file that is given this text first. */
      async start(file, text) {
        if (text !== undefined) Deno.writeTextFileSync(path(file), text);
        const url = file ? [pathToFileURL(path(file)).href] : [];
        return commandsIn(scene, (await scene.ok("window", "open", "--app", name, ...url)).window);
      },
    });
  });
}

/** A flat OpenDocument file, which can be read as text. */
function flatDocument(kind, body) {
  const spaces = ["office", "table", "text"].map((one) =>
    `xmlns:${one}="urn:oasis:names:tc:opendocument:xmlns:${one}:1.0"`
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
    <office:document ${
    spaces.join(" ")
  } office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.${kind}">
    <office:body><office:${kind}>${body}</office:${kind}></office:body></office:document>`;
}

const paragraphsIn = (xml) =>
  Array.from(
    xml.slice(xml.indexOf("<office:body>")).matchAll(/<text:p[ >].*?<\/text:p>/g),
    ([paragraph]) => paragraph.replace(/<[^>]*>/g, ""),
  );

inApp("mousepad", async ({ scene, job, step, start, path, read, dialogOf }) => {
  let app;
  await job("is started, appended to, and saved by menu", async () => {
    app = await start("notes.txt", "one\n");
    await app.does("type", "--target", "text area", "two, Zoë\n", "--append");
    await app.does("menu", "File > Save");
    await becomes(() => read("notes.txt"), "one\ntwo, Zoë\n");
  });
  await step("takes real keys in a dialog that was opened in the background", async () => {
    const dialog = dialogOf(await app.does("menu", "File > Save As"));
    await dialog.does("type", "--target", "Name", path("copy.txt"));
    await dialog.run("key", "Enter", ...ACTIVATE);
    await becomes(() => read("copy.txt"), "one\ntwo, Zoë\n");
    await scene.personIsBack();
  });
  await job("lists its content first, and does not show a closed menu", async () => {
    assert.ok((await app.listed()).slice(0, 2).includes("textbox text area"));
    await app.fails("timeout", "wait", "Quit", "--timeout", "200ms");
  });
  await job("keeps a preference that is ticked, and one in a spin button", async () => {
    const preferences = dialogOf(await app.does("menu", "Edit > Preferences"));
    await preferences.does("click", "--target", "Show line numbers");
    await preferences.does("click", "--target", "Editor");
    await preferences.does("type", "--near", "Tab width", "3");
    const setting = (key) => scene.desktop.sh(`gsettings get org.xfce.mousepad.preferences.view ${key}`);
    await becomes(() => setting("show-line-numbers"), "true\n");
    await becomes(async () => parseInt((await setting("tab-width")).replace("uint32", "")), 3);
  });
});

inApp("FeatherPad", async ({ job, step, start, path, read, dialogOf }) => {
  let app;
  await job("saves under a new name", async () => {
    app = await start("draft.txt", "draft");
    await app.does("type", "--target", "text area", "final");
    const dialog = dialogOf(await app.does("menu", "File > Save As"));
    await dialog.does("type", "--near", "File name", path("final.txt"));
    await dialog.does("click", "--target", "Save");
    await becomes(() => [read("draft.txt"), read("final.txt")], ["draft", "final\n"]);
  });
  await job("is captured", async () => {
    await app.run("screenshot", path("shot.png"));
    assert.equal(read("shot.png").slice(1, 4), "PNG");
  });
  await step("has a tool button that only a real click runs", async () => {
    const tool = (await app.run("discover", "--filter", "Match Case")).elements[0];
    await app.fails("needs_foreground", "click", tool.ref);
    assert.deepEqual((await app.does("click", tool.ref, ...ACTIVATE)).element.states, ["checked"]);
  });
});

inApp("gnome-calculator", async ({ job, start }) => {
  await job("gives 12 × 7", async () => {
    const app = await start();
    for (const button of "12×7=") await app.run("click", "--target", button);
    await becomes(() => app.text("--target", "text area"), "84");
  });
});

inApp("gnome-text-editor", async ({ job, start, read }) => {
  await job("is appended to and saved", async () => {
    const app = await start("notes.txt", "one\n");
    await app.run("wait", "one");
    await app.does("type", "--target", "text area", " two", "--append");
    await app.run("menu", "page > save");
    await becomes(() => read("notes.txt"), "one two\n");
  });
});

inApp("LibreOffice Calc", async ({ job, step, start, read }) => {
  const cell = (text) =>
    `<table:table-cell ${
      typeof text === "number" ? `office:value-type="float" office:value="${text}"` : 'office:value-type="string"'
    }><text:p>${text}</text:p></table:table-cell>`;
  const rows = [["Item", "Price"], ["Pens", 3], ["Ink", 12]].map((row) =>
    `<table:table-row>${row.map(cell).join("")}</table:table-row>`
  );
  const saved = (...cells) => becomes(() => paragraphsIn(read("prices.fods")), cells);
  let app;
  await job("has a range read, a number set and the file saved", async () => {
    app = await start(
      "prices.fods",
      flatDocument("spreadsheet", `<table:table table:name="Prices">${rows.join("")}</table:table>`),
    );
    assert.equal(await app.text("--range", "A2:B3"), "Pens\t3\nInk\t12");
    await app.does("type", "--target", "B2", "4.5");
    await app.run("menu", "File > Save");
    await saved("Item", "Price", "Pens", "4.5", "Ink", "12");
  });
  await job("goes on answering after every way of reading it", async () => {
    assert.ok((await app.listed()).includes("table Sheet Prices"));
    assert.match(await app.text(), /^#\tA\tB\t.*\n1\tItem\tPrice\n2\tPens\t4.5$/m);
    assert.match(JSON.stringify(await app.run("discover", "--dump")), /document spreadsheet/);
    await app.fails("needs_foreground", "key", "Down");
    await app.fails("needs_foreground", "type", "--target", "A4", "Total");
    assert.equal(await app.text("--range", "XFD1048576"), "");
    assert.equal(await app.text("--target", "B3"), "12");
  });
  await job("keeps off the clipboard, and reads the cursor's cell afresh", async () => {
    await app.fails("needs_foreground", "click", "--target", "Copy");
    assert.equal((await app.run("click", "--target", "Ink")).element.name, "A3");
    await app.run("menu", "Sheet > Insert Rows > Rows Above");
    await becomes(() => app.text("--range", "A3:A4"), "\nInk");
    await app.run("menu", "Sheet > Delete Rows");
    await becomes(() => app.text("--range", "A3:A4"), "Ink\n");
  });
  await step("takes a text, a formula and keys with --activate", async () => {
    // Calc offers to complete it to "Pens".
    await app.does("type", "--target", "A4", "Pe", ...ACTIVATE);
    await app.does("type", "--target", "B4", "=SUM(B2:B3)", ...ACTIVATE);
    await app.run("key", "Delete Enter", "--target", "A1", ...ACTIVATE);
    await app.run("menu", "File > Save");
    await saved("Price", "Pens", "4.5", "Ink", "12", "Pe", "16.5");
  });
  await step("shows every column under a merged title, and sets no cell that the title covers", async () => {
    await app.run("key", "shift+Right Delete", "--target", "A1", ...ACTIVATE);
    await app.run("menu", "Format > Merge and Unmerge Cells > Merge Cells", ...ACTIVATE);
    assert.match((await app.fails("element_covered", "type", "--target", "B1", "9")).hint, /A1/);
    assert.match(await app.text(), /^2\tPens\t4.5$/m);
  });
});

inApp("LibreOffice Writer", async ({ job, start, read }) => {
  let app;
  await job("gets a paragraph", async () => {
    app = await start("letter.fodt", flatDocument("text", "<text:p>Dear reader,</text:p><text:p>Goodbye</text:p>"));
    assert.match(await app.text(), /Dear reader,\nGoodbye/);
    await app.does("type", "--target", "Dear reader", "\nThis is new, Zoë.", "--append");
    await app.does("type", "--target", "Goodbye", "Regards");
    await app.run("menu", "File > Save");
    await becomes(() => paragraphsIn(read("letter.fodt")), ["Dear reader,", "This is new, Zoë.", "Regards"]);
  });
  await job("gets a font size", async () => {
    await app.run("menu", "Edit > Select All");
    await app.run("type", "--target", "Font Size", "23", "--submit");
    await app.run("menu", "File > Save");
    await becomes(() => read("letter.fodt").includes('font-size="23pt"'), true);
  });
  await job("has a heading changed, and a long document scrolled to its end", async () => {
    const body = `<text:h text:outline-level="1">Title</text:h>${
      "<text:p>More</text:p>".repeat(300)
    }<text:p>The end</text:p>`;
    const long = await start("long.fodt", flatDocument("text", body));
    await long.does("type", "--target", "Title", "Report");
    assert.match(await long.text(), /Report\nMore\n[^]*More\n\[That is the part in view/);
    await long.does("scroll", "--direction", "bottom");
    await long.run("wait", "The end");
  });
});

inApp("Thunar", async ({ scene, job, step, start, path }) => {
  for (const folder of ["work/2025", "work/2026", "play"]) Deno.mkdirSync(path(folder), { recursive: true });
  let app;
  const shows = (folder) => becomes(async () => (await scene.listed(app.window)).title, `${folder} - Thunar`);
  await job("opens a folder by its location bar", async () => {
    app = await start("play");
    const { elements } = await app.run("discover", "--filter", "textbox");
    await app.run("type", elements[0].ref, path("work"), "--submit");
    await shows("work");
  });
  await step("fills its menus only for --activate", async () => {
    await app.fails("needs_foreground", "menu", "View > List View");
    await app.does("menu", "View > List View", ...ACTIVATE);
    await scene.personIsBack();
  });
  await job("has its rows read, and opens a folder by its row", async () => {
    assert.equal(await app.text("--range", "A1:A9"), "2025\n2026");
    await app.does("click", "--double", "--target", "2026");
    await shows("2026");
  });
});

inApp("xfce4-terminal", async ({ job, step, start, path, read }) => {
  let app;
  const command = ["type", "--target", "Terminal", `echo $((6 * 7)) | tee ${path("answer")}`, "--submit"];
  await job("takes no text in the background", async () => {
    app = await start();
    await app.fails("needs_foreground", ...command);
  });
  await step("is typed into with one command, and read", async () => {
    await app.does(...command, ...ACTIVATE);
    await becomes(() => read("answer"), "42\n");
    await becomes(async () => /^42$/m.test(await app.text("--target", "Terminal")), true);
  });
});
