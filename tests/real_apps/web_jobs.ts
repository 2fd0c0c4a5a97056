// Everyday jobs in apps that others wrote, done through the executable alone and judged by each app's own state.
import assert from "node:assert/strict";
import { becomes } from "../native/scene.ts";
import { ON_DESKTOP } from "../support/desktop.ts";
import { webScene } from "../web/scene.ts";
import { ACTIVATE } from "../windows/scene.ts";
import { GITEA_USER, serveFiles, serveGitea, serveJupyterLab, serveNodeRed, serveTiddlyWiki } from "./servers.ts";

/** Each job runs while the person types, and must cost them no key. */
function inApp(name, serve, jobs) {
  Deno.test(name, ON_DESKTOP, async ({ step }) => {
    await using app = await serve();
    await using scene = await webScene(step);
    const on = (command) => (target, ...rest) => scene.run(command, "--target", target, ...rest);
    await jobs({
      ...{ app, scene, step, job: scene.lossless, run: scene.run },
      ...Object.fromEntries(["click", "type", "select", "hover", "upload"].map((command) => [command, on(command)])),
      go: (path, text) => scene.run("navigate", app.url + path).then(() => scene.run("wait", text)),
    });
  });
}

inApp("Gitea", serveGitea, async ({ app, scene, job, go, run, click, type, select, upload }) => {
  const repository = (path = "") => app.json(`/api/v1/repos/tester/notes${path}`);
  await job("log in", async () => {
    await go("/user/login", "Password");
    await type("Username", GITEA_USER.name);
    assert.match((await type("Password", GITEA_USER.password, "--submit")).tab.title, /tester - Dashboard/);
  });
  await job("make a repository", async () => {
    await go("/repo/create", "Repository Name");
    await type("Repository Name", "notes");
    await run("select", "--near", "Issue Labels", "Default");
    await run("select", "--near", "License", "MIT");
    await click("Create Repository");
    await becomes(async () => (await repository("/contents"))?.map(({ name }) => name), ["LICENSE", "README.md"]);
  });
  await job("open an issue with labels and an attachment", async () => {
    const body = "Steps:\n- open the page\n- press Save";
    Deno.writeTextFileSync(`${scene.desk.folder}/crash.txt`, "trace");
    await go("/tester/notes/issues/new", "Create Issue");
    await type("Title", "Save fails");
    await type("Leave a comment", body);
    for (const label of ["bug", "question", "bug"]) await select("Labels", label);
    await upload("Drop files", "crash.txt");
    await click("Create Issue");
    await becomes(async () => {
      const { title, body, labels = [], assets = [] } = await repository("/issues/1") ?? {};
      return [title, body?.replaceAll("\r", ""), ...[...labels, ...assets].map(({ name }) => name)];
    }, ["Save fails", body, "bug", "question", "crash.txt"]);
  });
  await job("edit a file in its editor", async () => {
    const text = "# Notes\n\n- one (1)\n  - two {$x}\n\nThe end\n";
    await go("/tester/notes/_edit/main/README.md", "Commit Changes");
    await type("Editor content", text);
    await click("Commit Changes");
    await becomes(async () => atob((await repository("/contents/README.md")).content), text);
  });
  await job("search with Enter", async () => {
    await go("/explore/repos", "Repositories");
    assert.match((await type("Search repos", "note", "--submit")).tab.url, /q=note\b/);
    assert.match((await click("notes")).tab.url, /tester\/notes$/);
  });
});

inApp("JupyterLab", serveJupyterLab, async ({ app, job, go, run, click, type }) => {
  const contents = (path) => app.json(`/api/contents/${path}`);
  const program = 'total = 0\nfor n in range(4):\n    if n:\n        total += n\nprint("sum", total)';
  await job("type and run a five-line cell", async () => {
    await go("/lab", "Launcher");
    await click("Python 3", "--near", "Notebook");
    await run("wait", "Idle");
    assert.equal((await type("cm-content", program, "--keep-focus")).effect, "confirmed");
    await run("key", "shift+Enter");
    await run("wait", "sum 6");
  });
  await job("save by menu", async () => {
    await click("File");
    await click("Save Notebook");
    await click("Rename and Save");
    await becomes(async () => {
      const { cells } = (await contents("Untitled.ipynb")).content;
      return cells.map(({ source, outputs }) => [source, ...outputs.map(({ text }) => text)]);
    }, [[program, "sum 6\n"], [""]]);
  });
  await job("rename by right click", async () => {
    await click("draft.txt", "--right");
    const { appeared } = await click("Rename");
    await run("type", appeared.find(({ role }) => role === "textbox").ref, "final.txt", "--submit");
    await becomes(async () => (await contents("final.txt"))?.content, "A draft\n");
  });
  await job("run a terminal command", async () => {
    await click("New Launcher (Ctrl+Shift+L)");
    await click("Terminal");
    // JupyterLab drops what is typed before it has reached the shell, and its terminal shows nothing to wait for.
    await app.server.until("the terminal to connect", () => /101 GET \/terminals/.test(app.server.stderr));
    await type("Terminal input", 'echo "$((6 * 7))" > ~/work/answer.txt', "--submit");
    await becomes(async () => (await contents("answer.txt"))?.content, "42\n");
  });
});

inApp("TodoMVC", serveFiles, async ({ app, job, go, run, click, type, hover }) => {
  const todos = () => app.state().todos?.map(({ title, completed }) => completed ? `${title} (done)` : title);
  await job("add", async () => {
    await go("/pages/todomvc.html", "todos");
    for (const title of ["Buy milk", "Pay rent", "Walk"]) await type("What needs to be done?", title, "--submit");
    await becomes(todos, ["Buy milk", "Pay rent", "Walk"]);
  });
  await job("rename by double click", async () => {
    const { appeared } = await click("Buy milk", "--double");
    await run("type", appeared.find(({ role }) => role === "textbox").ref, "Buy oats", "--submit");
    await becomes(todos, ["Buy oats", "Pay rent", "Walk"]);
  });
  await job("delete by hover", async () => {
    const { appeared } = await hover("Pay rent");
    await run("click", appeared.find(({ role }) => role === "button").ref);
    await becomes(todos, ["Buy oats", "Walk"]);
  });
  await job("tick one by its text", async () => {
    await run("click", "--near", "Walk");
    await becomes(todos, ["Buy oats", "Walk (done)"]);
  });
});

/** Jobs on a page of widgets: the name, the commands, and what the page's state then has under a key. */
async function widgetJobs({ app, job, go, run }, page, text, jobs) {
  await go(`/pages/${page}.html`, text);
  for (const [name, commands, key, expected] of jobs) {
    await job(name, async () => {
      for (const [command, target, ...rest] of commands) await run(command, "--target", target, ...rest);
      await becomes(() => app.state()[key], expected);
    });
  }
}

inApp("Ant Design", serveFiles, (means) =>
  widgetJobs(means, "antd", "Quince", [
    ["a searchable select", [["select", "Country", "New Zealand"]], "Country", "New Zealand"],
    ["a multiple select", ["Red", "Blue", "Red"].map((one) => ["select", "Colours", one]), "Colours", ["Red", "Blue"]],
    ["a slider", [["type", "slider-handle", "--near", "Volume", 37]], "Volume", 37],
    ["a hover menu", [["hover", "Account"], ["click", "Sign out"]], "menu", "Sign out"],
    ["sorting", [["click", "Stock"]], "order", "ascend"],
    ["deleting a named row", [["click", "Delete", "--near", "Plum"], ["click", "OK"]], "rows", ["Pear", "Quince"]],
    ["item 150 of a virtual list", [["select", "Item", "Item 150"]], "Item", "Item 150"],
  ]));

inApp("Node-RED", serveNodeRed, async ({ app, scene, step, job, go, run, click }) => {
  await step("drag in a node", async () => {
    await go("/", "inject");
    await scene.does("drag", "--target", "inject", "--to-at", "500,400", ...ACTIVATE);
    await scene.personIsBack();
  });
  await job("deploy", async () => {
    await click("Deploy");
    await becomes(async () => (await app.json("/flows")).map(({ type }) => type), ["tab", "inject"]);
  });
  await job("press its button", async () => {
    await click("red-ui-flow-node-button-button");
    await run("wait", "Successfully injected");
  });
});

inApp("Shoelace", serveFiles, (means) =>
  widgetJobs(means, "shoelace", "Maple", [
    ["a select", [["select", "Size", "Large"]], "size", "l"],
    ["a multiple select", [["select", "Extras", "Berry"], ["select", "Extras", "Apple"]], "extras", ["a", "b"]],
    ["a switch", [["click", "Alerts"]], "alerts", true],
    ["a range", [["type", "Level", 64]], "level", 64],
    ["a rating", [["type", "Stars", 4]], "stars", 4],
    ["a submenu", [["click", "Edit"], ["hover", "Find"], ["click", "Find next"]], "chosen", "next"],
    ["a tree", [["click", "Maple"]], "tree", "Maple"],
    ["tabs", [["click", "Advanced"]], "tab", "two"],
    ["a dialog", [["click", "Rename"], ["type", "Title", "Atlas"], ["click", "Done"]], "title", "Atlas"],
  ]));

const LETTER = "1. Dear reader\n- thanks (again)\n";
const PYTHON = 'def f(x):\n    if x:  # ${a} \\n\n\n        return [x, "é", {\n     }]\nprint(f.\n';

inApp("Quill and Monaco", serveFiles, (means) =>
  widgetJobs(means, "editors", "Old words", [
    ["rich text", [["type", "ql-editor", LETTER.trimEnd()]], "message", LETTER],
    ["a program", [["type", "Editor content", PYTHON]], "program", PYTHON],
    ["more of it", [["type", "Editor content", 'f("a', "--append"]], "program", `${PYTHON}f("a`],
  ]));

inApp("TiddlyWiki", serveTiddlyWiki, async ({ app, job, go, click, type }) => {
  const tiddler = () => app.json("/recipes/default/tiddlers/Shopping");
  await job("write a tagged note", async () => {
    await go("/", "My TiddlyWiki");
    await click("new tiddler");
    await type("tc-titlebar", "Shopping");
    await type("tag name", "errands", "--submit");
    await type("Type the text for this tiddler", "* oats\n* figs");
    await click("Confirm changes to this tiddler");
    await becomes(async () => [(await tiddler())?.text, (await tiddler())?.tags], ["* oats\n* figs", "errands"]);
  });
  await job("delete it", async () => {
    await click("Edit this tiddler", "--near", "Shopping");
    await click("Delete this tiddler");
    await click("OK");
    await becomes(tiddler, undefined);
  });
});
