// From an app's name and a URL to the command that is run.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { startOperation } from "../../src/base/operation.ts";
import { appRequest } from "../../src/desktop/linux/app_request.ts";
import { browserOf } from "../../src/desktop/linux/browsers.ts";
import { commandOf, parseEntry } from "../../src/desktop/linux/desktop_entry.ts";
import { appNamed, installedApps } from "../../src/desktop/linux/installed_apps.ts";
import { namesDocument } from "../../src/desktop/titles.ts";

const text = (name, exec, ...more) =>
  ["[Desktop Entry]", "Type=Application", `Name=${name}`, `Exec=${exec}`, ...more].join("\n");
const entry = (exec, ...more) => parseEntry("notes", "/notes.desktop", text("My Notes", exec, ...more));

function request(app, url = "about:blank", { env = {}, running = [], ...options } = {}) {
  return appRequest(app, { url, ...options }, { env: new Map(Object.entries(env)), running });
}

/** A folder with these files, for `using`. `home` and then `a` and `b` are its data folders. */
function machine(files) {
  const folder = Deno.makeTempDirSync();
  for (const [path, content] of Object.entries(files)) {
    Deno.mkdirSync(`${folder}/${path}`.replace(/[^/]*$/, ""), { recursive: true });
    Deno.writeTextFileSync(`${folder}/${path}`, content);
  }
  const variables = {
    XDG_DATA_HOME: `${folder}/home`,
    XDG_DATA_DIRS: `${folder}/a:${folder}/b/`,
    PATH: "/usr/bin:/bin",
  };
  const env = new Map(Object.entries(variables));
  return {
    folder,
    find: (name) => appNamed(installedApps(env, startOperation("test", env)), name),
    [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }),
  };
}

Deno.test("Exec is unquoted, and then its field codes are expanded once", () => {
  const cases = [
    ["edit %F", ["edit", "/a %c b"]],
    ["edit   --file=%u  -x", ["edit", "--file=/a %c b", "-x"]],
    [`"/opt/My App/edit" "%f" ""`, ["/opt/My App/edit", "/a %c b", ""]],
    [String.raw`edit "a\\\\b \\$c \\"d\\""`, ["edit", String.raw`a\b $c "d"`]],
    [String.raw`edit 'a b' c\\ d`, ["edit", "a b", "c d"]],
    ["edit %i --title %c %k 100%% %%f %d %m", [
      "edit",
      "--icon",
      "pen",
      "--title",
      "My Notes",
      "/notes.desktop",
      "100%",
      "%f",
    ]],
    ["env A=1 B=2 edit %U", ["env", "A=1", "B=2", "edit", "/a %c b"]],
  ];
  for (const [exec, command] of cases) {
    const app = entry(exec, "Icon=pen");
    assert.deepEqual(commandOf(app, app.exec, "/a %c b"), command, exec);
  }
  assert.deepEqual(request(entry("edit %U %i")).command, ["edit"]);
});

Deno.test("a document's name is never put into a script", () => {
  assert.throws(() => request(entry(`sh -c "edit %f"`), "file:///dev/null"), { message: /opens no documents/ });
  assert.deepEqual(request(entry(`sh -c 'edit "$1"' sh %f`), "file:///dev/null").command.slice(2), [
    `edit "$1"`,
    "sh",
    "/dev/null",
  ]);
});

Deno.test("comments, other groups, spaces and Windows line ends are read past", () => {
  const lines = [
    "# Exec=no",
    "[Desktop Entry] ",
    "Type = Application",
    "Name[de]=Notizen",
    "Name = A\\sB",
    "Exec=edit ",
  ];
  const { name, exec } = parseEntry("a", "", [...lines, "", "[Desktop Action x]", "Name=X", "Exec=x"].join("\r\n"));
  assert.deepEqual([name, exec.program, exec.args], ["A B", "edit", []]);
});

Deno.test("what is broken, deleted or no application is no entry", () => {
  for (const one of [entry(`edit "open`), entry(""), entry("edit", "Hidden=true"), entry("edit", "Type=Link")]) {
    assert.equal(one, undefined);
  }
});

Deno.test("the first file with an id stands, and an app that cannot run is not installed", () => {
  using apps = machine({
    "home/applications/own.desktop": text("Mine", "true"),
    "a/applications/own.desktop": text("Theirs", "true"),
    "a/applications/gone.desktop": "[Desktop Entry]\nHidden=true",
    "b/applications/gone.desktop": text("Gone", "true"),
    "b/applications/suite/sums.desktop": `\ufeff${text("Sums", "true")}`,
    "b/applications/tried.desktop": text("Tried", "true", "TryExec=/absent"),
    "b/applications/removed.desktop": text("Removed", "absent-program"),
    "b/applications/manager.desktop": text("Manager", "true", "NoDisplay=true"),
    "b/applications/viewer.desktop": text("Viewer", "true %f", "NoDisplay=true"),
    "b/applications/folder.desktop/file": "",
  });
  Deno.symlinkSync(".", `${apps.folder}/home/applications/loop`);
  assert.deepEqual(["own", "suite-sums", "viewer"].map((name) => apps.find(name).name), ["Mine", "Sums", "Viewer"]);
  assert.equal(apps.find("Mine").id, "own");
  for (const name of ["Theirs", "gone", "tried", "removed", "manager"]) {
    assert.throws(() => apps.find(name), { code: "no_such_app" }, name);
  }
});

Deno.test("an app goes by its id, its name and its program, but not by what only runs it", () => {
  using apps = machine({
    "a/applications/org.example.Pad.desktop": text("Text Pad", "env A=1 cat %U", "Name[de]=Notizblock"),
    "a/applications/settings.desktop": text("Pad Settings", "cat --preferences"),
    "a/applications/handler.desktop": text("Text Pad", "cat %U", "NoDisplay=true"),
    "a/applications/script.desktop": text("Twin", `sh -c "exit 0"`),
    "a/applications/other.desktop": text("Twin", "true"),
  });
  for (const name of ["ORG.example.pad", "org.example.Pad.desktop", " text  PAD", "cat", "pad", "notizblock"]) {
    assert.equal(apps.find(name).id, "org.example.Pad", name);
  }
  for (const name of ["sh", "env", "rm", "/bin/cat", "cat --preferences", "../applications/other"]) {
    assert.throws(() => apps.find(name), { code: "no_such_app" }, name);
  }
  assert.throws(() => apps.find("twin"), { code: "ambiguous_target", hint: /other \(Twin\), script \(Twin\)/ });
  for (const name of ["text", "Text Pda"]) {
    assert.throws(() => apps.find(name), { hint: /org.example.Pad \(Text Pad\)/ });
  }
});

Deno.test("a URL gives its file's name, escaped or not", () => {
  const names = [`-a "b" 'c'.txt`, "100% #1?.txt", "é日本\n.txt", "%41.txt"];
  using files = machine(Object.fromEntries(names.map((name) => [name, ""])));
  const opened = (url) => request(entry("edit %U"), url).command[1];
  for (const path of names.map((name) => `${files.folder}/${name}`)) {
    assert.equal(opened(pathToFileURL(path).href), path);
  }
  assert.equal(opened(`file://localhost${files.folder}/100% #1?.txt`), `${files.folder}/100% #1?.txt`);
  for (const name of ["absent", "%00", "%ff"]) {
    assert.throws(() => opened(`file://${files.folder}/${name}`), { code: "usage", message: /does not exist/ });
  }
});

Deno.test("what an app cannot take is refused", () => {
  const [editor, manager] = [entry("edit %U", "MimeType=text/plain;"), entry("files %U", "MimeType=inode/directory;")];
  const cases = [
    [editor, "https://example.com/", /only this machine's files/],
    [editor, "file://server/a.txt", /only this machine's files/],
    [editor, "file:///dev", /no folders/],
    [manager, "file:///dev/null", /only folders/],
    [entry("sums"), "file:///dev/null", /no documents/],
    [entry("vim %F", "Terminal=true"), "about:blank", /runs in a terminal/],
  ];
  for (const [app, url, message] of cases) assert.throws(() => request(app, url), { code: "unsupported", message });
  assert.deepEqual(request(manager, "file:///dev/").command, ["files", "/dev/"]);
});

Deno.test("an app is asked for a window rather than a tab", () => {
  const withAction = entry("edit %U", "Actions=other;new-window;", "[Desktop Action new-window]", "Exec=edit --win");
  assert.deepEqual(request(withAction, "file:///dev/null").command, ["edit", "--win", "/dev/null"]);
  const mousepad = (...running) =>
    request(entry("env A=1 /usr/bin/mousepad %U"), undefined, { running }).command.slice(3);
  assert.deepEqual(mousepad(["mousepad", "--disable-server"], []), ["--disable-server"]);
  assert.deepEqual(mousepad(["/usr/bin/mousepad", "a.txt"]), ["--opening-mode=window"]);
});

Deno.test("LibreOffice in a sandbox cannot reach the copy outside", () => {
  const options = (env) => request(entry("libreoffice7.6 --calc %U"), undefined, { env }).command.slice(1);
  assert.deepEqual(options({}), ["--nologo", "--calc"]);
  assert.ok(options({ HOTDESK_SANDBOX: "/box" }).includes("-env:UserInstallation=file:///box/libreoffice"));
});

Deno.test("a browser's entry is that browser, and a site that it has installed is not", () => {
  assert.equal(browserOf(entry("/usr/lib/firefox-esr/firefox-esr %u")), "firefox-esr");
  assert.equal(browserOf(entry("/usr/bin/chromium --profile-directory=Default --app-id=abc")), undefined);
});

Deno.test("a title names a document only by its whole name", () => {
  for (const title of ["a+b.txt", "*/home/a+b.txt - Pad", "a+b.txt (~/) - Editor", "Editor - [a+b.txt]"]) {
    assert.ok(namesDocument({ title }, "/home/a+b.txt"), title);
  }
  for (const title of ["old-a+b.txt", "a+b.txt.bak", "aab.txt"]) {
    assert.ok(!namesDocument({ title }, "/a+b.txt"), title);
  }
  assert.ok(namesDocument({ title: "work - Files" }, "/home/work/"));
  assert.ok(!namesDocument({ title: "Files" }, undefined));
});
