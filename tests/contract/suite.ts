// What every command must do on every driver and in every app, judged by what the app itself received.
import assert from "node:assert/strict";
import { HotdeskError } from "../../src/base/errors.ts";
import { startOperation } from "../../src/base/operation.ts";
import { invoke } from "../support/invoke.ts";
import { identifyCaller } from "../../src/presence/caller.ts";
import { until } from "../support/hotdesk.ts";
import { PASSWORD, type Subject } from "./subject.ts";

const ACTIVATE = { activate: true, reason: "contract test", fast: true };
const UNICODE = "Zoë 日本語 Привет 🙂 <&\"'$(x)>";

/** Registers the contract as one test, whose steps share a subject and a form. */
export function contractSuite(name: string, openSubject: () => Promise<Subject>, { ignore = false } = {}) {
  Deno.test({ name: `contract: ${name}`, ignore, sanitizeOps: false, sanitizeResources: false }, async (test) => {
    await using subject = await openSubject();
    const tools = await toolsFor(subject);
    const { skip = {} } = subject.exceptions;
    for (const { name, browserOnly, check } of STEPS) {
      const ignore = Object.keys(skip).some((start) => name.startsWith(start)) ||
        (!!browserOnly && !subject.secondPage);
      await test.step({ name, ignore, fn: () => check(tools) });
    }
  });
}

async function toolsFor(subject: Subject) {
  const { desk, exceptions: { needsForeground = [] } } = subject;
  const as = (owner) => (name, input = {}, signal = new AbortController().signal) => {
    const caller = {
      ...identifyCaller(desk.env, desk.host, { owner }),
      attendance: { attended: true, because: "test" },
    };
    return invoke(name, input, { desk, caller, signal });
  };
  const run = as("agent");
  const form = await subject.openForm(run);
  const { window } = form;
  const screen = await desk.screen(startOperation("test", desk.env));
  const front = async () => (await screen.front())?.id;
  const pointer = async () => await (await screen.input()).pointer();
  const roles = new Map();
  async function discover(options = {}) {
    const { elements } = await run("discover", { window, ...options });
    for (const { ref, role } of elements) roles.set(ref, role);
    return elements;
  }
  const element = async (name) => (await discover()).find((element) => element.name === name && !element.chrome);
  const latest = (control) => form.received().findLast((event) => event.control === control)?.value;

  return {
    ...{ subject, as, run, form, window, front, discover, element, latest },
    ref: async (name) => (await element(name)).ref,
    count: (control) => form.received().filter((event) => event.control === control).length,
    received: (control, value) => until(`${control} to receive ${value}`, () => latest(control) === value),
    refused: (code, attempt) =>
      assert.rejects(attempt, (error) => (assert.equal(error.code, code, error.message), true)),

    /** Acts in the background, or where the app has no such route, checks the refusal and activates. */
    async act(command, input) {
      const [pointerBefore, eventsBefore] = [await pointer(), form.received().length];
      if (needsForeground.includes(command) || needsForeground.includes(`${command} ${roles.get(input.ref)}`)) {
        await assert.rejects(run(command, input), { code: "needs_foreground" });
        assert.equal(form.received().length, eventsBefore);
        assert.equal(await front(), subject.person);
        return await this.activate(command, input);
      }
      const result = await run(command, input);
      assert.equal(result.via, "background");
      assert.equal(await front(), subject.person);
      assert.deepEqual(await pointer(), pointerBefore);
      return result;
    },

    async activate(command, input) {
      const result = await run(command, { ...input, ...ACTIVATE });
      assert.equal(result.via, "foreground");
      await until("the person's window to come back", async () => await front() === subject.person);
      return result;
    },
  };
}

const STEPS = [];
const step = (name, check, { browserOnly = false } = {}) => STEPS.push({ name, check, browserOnly });
const browserStep = (name, check) => step(name, check, { browserOnly: true });

step("windows lists the form with an index and its title", async (t) => {
  const { windows } = await t.run("windows");
  const listed = windows.find(({ id }) => id === t.window);
  assert.match(listed.title, /Standard form/);
  assert.equal(windows.find(({ id }) => id === t.subject.person).lease, null);
  assert.equal((await t.run("discover", { app: listed.app, window: String(listed.index) })).window, t.window);
});

step("discover gives each control its role, name, value and state, in order", async (t) => {
  const elements = await t.discover();
  const own = elements.filter(({ chrome, role }) => !chrome && role !== "option" && role !== "menuitem");
  assert.deepEqual(own.slice(0, 7).map(({ role, name }) => `${role} ${name}`), [
    "textbox Name",
    "textbox Notes",
    "password Password",
    "checkbox Subscribe",
    "combobox Colour",
    "button Submit",
    "button Locked",
  ]);
  assert.deepEqual([own[0].value, own[2].value, own[4].value], ["old", undefined, "Red"]);
  assert.deepEqual(own.filter(({ states }) => states.includes("disabled")).map(({ name }) => name), ["Locked"]);
  assert.ok(!own[3].states.includes("checked"));
  assert.deepEqual(elements, elements.toSorted((a, b) => a.chrome - b.chrome));
});

step("discover keeps its numbers, and filters and limits", async (t) => {
  const numbers = async (options) => (await t.discover(options)).filter(({ chrome }) => !chrome).map(({ ref }) => ref);
  const all = await numbers();
  assert.deepEqual(await numbers(), all);
  assert.deepEqual(await numbers({ limit: 3 }), all.slice(0, 3));
  assert.equal((await t.run("discover", { window: t.window, limit: 3 })).truncated, true);
  assert.deepEqual(await numbers({ filter: "SUBSCR", limit: 1 }), [await t.ref("Subscribe")]);
});

step("read-page gives the text, whole or in pieces", async (t) => {
  const { text, truncated } = await t.run("read-page", { window: t.window });
  assert.match(text, /Fill in this form[^]*Not sent/);
  assert.equal(truncated, false);
  const piece = await t.run("read-page", { window: t.window, offset: 3, limit: 5 });
  assert.deepEqual([piece.text, piece.truncated, piece.next], [text.slice(3, 8), true, 8]);
});

step("no reading shows a password, and a dump shows no value at all", async (t) => {
  for (const command of ["discover", "read-page"]) {
    assert.ok(!JSON.stringify(await t.run(command, { window: t.window })).includes(PASSWORD), command);
  }
  assert.deepEqual(await t.discover({ filter: PASSWORD }), []);
  const dump = JSON.stringify(await t.run("discover", { window: t.window, dump: true }));
  assert.match(dump, /Subscribe/);
  assert.ok(!dump.includes(PASSWORD) && !dump.includes('"old"'));
});

step("screenshot captures the window without raising it", async (t) => {
  const bytes = Uint8Array.from(atob((await t.run("screenshot", { window: t.window })).png), (c) => c.charCodeAt(0));
  assert.equal(new TextDecoder().decode(bytes.subarray(1, 4)), "PNG");
  assert.ok(new DataView(bytes.buffer).getUint32(16) > 0);
  assert.equal(await t.front(), t.subject.person);
});

step("type replaces a field's contents, with any Unicode or with nothing", async (t) => {
  const ref = await t.ref("Name");
  for (const text of ["Ada Lovelace", UNICODE, ""]) {
    assert.equal((await t.act("type", { ref, text })).effect, "confirmed", text);
    await t.received("Name", text);
  }
});

step("type puts several lines in a field found by name", async (t) => {
  await t.act("type", { target: "Notes", window: t.window, text: "one\r\ntwo" });
  await t.received("Notes", "one\ntwo");
});

step("type fills a password, which stays unreadable", async (t) => {
  await t.act("type", { ref: await t.ref("Password"), text: "new-secret" });
  await t.received("Password", "new-secret");
  assert.equal((await t.element("Password")).value, undefined);
});

step("click ticks a checkbox", async (t) => {
  assert.equal((await t.act("click", { ref: await t.ref("Subscribe") })).effect, "confirmed");
  await t.received("Subscribe", true);
  assert.ok((await t.element("Subscribe")).states.includes("checked"));
});

step("select picks an option, and refuses one that is not there", async (t) => {
  const ref = await t.ref("Colour");
  assert.equal((await t.act("select", { ref, option: "Blue" })).effect, "confirmed");
  await t.received("Colour", "Blue");
  // Some lists have no options until they are opened.
  const absent = await t.run("select", { ref, option: "Greenish" }).catch(({ code }) => code);
  const mayBeClosed = t.subject.exceptions.needsForeground?.includes("select");
  assert.ok(absent === "no_such_element" || (mayBeClosed && absent === "needs_foreground"), JSON.stringify(absent));
  assert.equal((await t.element("Colour")).value, "Blue");
});

step("wait returns when a click makes the text appear or go, and not before", async (t) => {
  const { window } = t;
  await t.refused("timeout", t.run("wait", { window, text: "Thanks", timeout: "100ms" }));
  await t.refused("timeout", t.run("wait", { window, text: "Not sent", gone: true, timeout: "100ms" }));
  const waits = [t.run("wait", { window, text: "Thanks" }), t.run("wait", { window, text: "Not sent", gone: true })];
  assert.equal((await t.act("click", { target: "Submit", window })).effect, "confirmed");
  await Promise.all(waits);
  await until("the press", () => t.count("Submit") > 0);
  assert.equal(t.count("Submit"), 1);
});

step("a click that changes nothing is unverified, and is sent once", async (t) => {
  assert.equal((await t.act("click", { ref: await t.ref("Nothing") })).effect, "unverified");
  await t.received("Nothing", "pressed");
  assert.equal(t.count("Nothing"), 1);
});

step("a disabled, ambiguous or unfit target is refused untouched", async (t) => {
  await t.refused("element_disabled", t.run("click", { ref: await t.ref("Locked") }));
  await t.refused("unsupported", t.run("type", { ref: await t.ref("Submit"), text: "x" }));
  const twins = (await t.discover({ filter: "Twin" })).map(({ ref, role, name, near }) => ({
    ref,
    role,
    name,
    ...near && { near },
  }));
  assert.equal(twins.length, 2);
  await assert.rejects(t.run("click", { target: "Twin", window: t.window }), {
    code: "ambiguous_target",
    details: { candidates: twins },
  });
  assert.deepEqual([t.count("Locked"), t.count("Twin")], [0, 0]);
});

step("a relabelled or removed element is stale, and its neighbours keep their numbers", async (t) => {
  const nothing = await t.ref("Nothing");
  for (const name of ["Rename", "Remove"]) {
    const ref = await t.ref(name);
    assert.equal((await t.act("click", { ref })).effect, "confirmed");
    await t.refused("stale_ref", t.run("click", { ref }));
    assert.ok((await t.discover()).every((element) => element.ref !== ref));
    await t.refused("stale_ref", t.run("click", { ref }));
    await t.received(name, "pressed");
    assert.equal(t.count(name), 1);
  }
  assert.equal(t.count("Twin"), 0);
  assert.equal(await t.ref("Nothing"), nothing);
});

step("another owner may read a leased window, but not act in it or use its numbers", async (t) => {
  const other = t.as("other");
  const { elements } = await other("discover", { window: t.window, filter: "Nothing" });
  await t.refused("window_leased", other("click", { ref: elements[0].ref }));
  await t.refused("no_such_element", other("click", { ref: await t.ref("Nothing") }));
  for (const command of ["window lease", "window release", "window close"]) {
    await t.refused("window_leased", other(command, { window: t.window }));
  }
});

step("window release frees the window, and only a lease by name allows closing it", async (t) => {
  const lease = async () => (await t.run("windows")).windows.find(({ id }) => id === t.window).lease;
  assert.equal((await t.run("window release", { window: t.window })).released, true);
  assert.equal(await lease(), null);
  await t.act("click", { ref: await t.ref("Subscribe") });
  assert.deepEqual(await lease(), { owner: "agent", named: false });
  await t.refused("lease_required", t.run("window close", { window: t.window }));
  await t.run("window lease", { window: t.window });
  assert.deepEqual(await lease(), { owner: "agent", named: true });
});

step("a pop-up is reported and inherits the lease, and the person keeps the focus", async (t) => {
  const { opened } = await t.act("click", { ref: await t.ref("Pop up") });
  assert.equal(opened?.length, 1);
  const window = opened[0].id;
  const listed = async () => (await t.run("windows")).windows.find(({ id }) => id === window);
  await until("its title", async () => /Pop-up/.test((await listed()).title));
  assert.equal((await listed()).lease.owner, "agent");
  assert.equal((await t.run("window close", { window })).effect, "confirmed");
  assert.equal(await listed(), undefined);
});

step("activate clicks and types with real input, then gives focus back", async (t) => {
  const ticked = t.latest("Subscribe");
  assert.equal((await t.activate("click", { ref: await t.ref("Subscribe") })).effect, "confirmed");
  await t.received("Subscribe", !ticked);
  for (const text of ["first", UNICODE]) {
    assert.equal((await t.activate("type", { ref: await t.ref("Name"), text })).effect, "confirmed");
    await t.received("Name", text);
  }
});

step("key reaches the window, and the clipboard's keys need activate", async (t) => {
  await t.refused("needs_foreground", t.run("key", { combo: "mod+v", window: t.window }));
  await t.activate("key", { combo: "esc", window: t.window });
  await t.received("window", "Escape");
});

step("drag needs activate, and drops one element on another", async (t) => {
  const input = { ref: await t.ref("Card"), toRef: await t.ref("Bin") };
  await t.refused("needs_foreground", t.run("drag", input));
  await t.activate("drag", input);
  await t.received("Bin", "Card");
});

step("scroll brings an element into view", async (t) => {
  assert.equal(t.count("Far"), 0);
  await t.act("scroll", { ref: await t.ref("Far") });
  await t.received("Far", "shown");
});

step("ask brings the window to the person, and returns when the text is there", async (t) => {
  const input = { text: "Please look", window: t.window };
  const giveUp = new AbortController();
  const unanswered = t.refused("cancelled", t.run("ask", { ...input, until: "Never shown" }, giveUp.signal));
  await until("the window to come forward", async () => await t.front() === t.window);
  giveUp.abort(new HotdeskError("cancelled", "the test gave up"));
  await unanswered;
  await t.refused("timeout", t.run("ask", { ...input, until: "Never shown", timeout: 0 }));
  await t.run("ask", { ...input, until: "Fill in this form" });
  await until("the person's window to come back", async () => await t.front() === t.subject.person);
});

step("runbook has the reasons and the notes", async (t) => {
  await t.run("runbook add", { text: "a note" });
  const { reasons, notes } = await t.run("runbook");
  assert.deepEqual([reasons[0].reason, reasons[0].owners], [ACTIVATE.reason, ["agent"]]);
  assert.deepEqual(notes.map(({ owner, text }) => [owner, text]), [["agent", "a note"]]);
});

browserStep("navigate loads a page, and the old page's numbers go stale", async (t) => {
  const [ref, url] = [await t.ref("Nothing"), t.subject.secondPage];
  assert.equal((await t.act("navigate", { url, window: t.window })).effect, "confirmed");
  await t.run("wait", { window: t.window, text: "You have arrived" });
  await t.refused("stale_ref", t.run("click", { ref }));
  const listed = (await t.run("windows")).windows.find(({ id }) => id === t.window);
  assert.equal(listed.url, url);
  assert.deepEqual(listed.tabs.map(({ title }) => title), ["Second page"]);
});

browserStep("window open gives concurrent callers a window each, and gives focus back", async (t) => {
  const owners = ["a", "b"];
  const opened = await Promise.all(owners.map((owner) => t.as(owner)("window open", { url: t.subject.secondPage })));
  await until("the person's window to come back", async () => await t.front() === t.subject.person);
  const { windows } = await t.run("windows");
  assert.deepEqual(opened.map(({ window }) => windows.find(({ id }) => id === window).lease.owner), owners);
  for (const [at, { window }] of opened.entries()) {
    await t.run("wait", { window, text: "You have arrived" });
    await t.as(owners[at])("window close", { window });
  }
});

browserStep("window open opens a private window", async (t) => {
  const { window } = await t.run("window open", { url: t.subject.secondPage, private: true });
  await t.run("wait", { window, text: "You have arrived" });
  await t.run("window close", { window });
});

step("window close closes it, and its numbers go stale", async (t) => {
  const [{ ref }] = await t.discover();
  assert.equal((await t.run("window close", { window: t.window })).effect, "confirmed");
  await t.refused("no_such_window", t.run("discover", { window: t.window }));
  await t.refused("stale_ref", t.run("click", { ref }));
});
