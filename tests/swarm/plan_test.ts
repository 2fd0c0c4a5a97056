import assert from "node:assert/strict";
import * as fc from "fast-check";
import { HotdeskError } from "../../src/base/errors.ts";
import { loadSteps } from "../../src/commands/swarm/mod.ts";
import { classifyTask } from "../../src/swarm/classify.ts";
import { MAX_STEPS, MAX_TASKS, parsePlan } from "../../src/swarm/plan.ts";
import { MAX_PLAN_BYTES, readPlan } from "../../src/swarm/plan_source.ts";
import { testDesk, until } from "../support/hotdesk.ts";
import { keyStep, piped } from "./scene.ts";

const STEPS = await loadSteps();
const SECRET = "hunter2-swordfish";
const READ = { do: "read-page" };

const task = (fields) => ({ name: "a", url: "http://127.0.0.1/", steps: [READ], ...fields });
const withStep = (step) => ({ tasks: [task({ steps: [READ, step] })] });
const fromBytes = (bytes) => readPlan("-", { stdin: () => new Blob([bytes]).stream() });

Deno.test("classify says what needs the foreground and why, and touches nothing", async () => {
  await using desk = testDesk();
  const quiet = [READ, { do: "click", target: "Go" }, { do: "type", target: "Pin", text: SECRET }];
  const tasks = [
    task({ name: "quiet", steps: [...quiet, { do: "navigate", url: "about:blank" }] }),
    task({ name: "keys", steps: [READ, keyStep("Escape"), { do: "drag", target: "A", toTarget: "B" }] }),
    task({ name: "real", steps: [{ do: "click", target: "Go", activate: true, reason: "a canvas" }] }),
    ...["human-verification", "security-dialog", "payment-check"].map((mark) => task({ name: mark, has: [mark] })),
  ];
  const result = await desk.json(["classify", "-"], piped(tasks));
  assert.deepEqual([result.exit, result.background, result.foreground], [0, 1, 5]);
  assert.deepEqual(result.tasks[0].steps.map(({ needs }) => needs), Array(4).fill("background"));
  assert.deepEqual(result.tasks[1].steps.map(({ needs }) => needs), ["background", "foreground", "foreground"]);

  const { stdout } = await desk.run(["classify", "-"], piped(tasks));
  assert.match(stdout, /^keys: foreground; steps 2, 3 need it$/m);
  assert.match(stdout, /^ {2}1\. click: foreground; it has activate \(a canvas\)$/m);
  assert.match(stdout, /^payment-check: foreground; it has a payment check$/m);
  assert.ok(!stdout.includes(SECRET));
  assert.throws(() => Deno.statSync(desk.home), Deno.errors.NotFound);
});

Deno.test("batch and submit check the last step before they run the first", async () => {
  await using desk = testDesk();
  const tasks = [task(), task({ name: "b", steps: [READ, { do: "drag", target: "A", toTarget: "B" }] })];
  for (const command of ["batch", "submit"]) {
    const { exit, error } = await desk.json([command, "-"], piped(tasks));
    assert.deepEqual([exit, error.code], [2, "bad_plan"]);
    assert.match(error.message, /^task "b", step 2, activate: /);
    const { code, stderr } = await desk.run([command, "-"], piped([task({ steps: [READ, { do: "screenshot" }] })]));
    assert.equal(code, 2);
    assert.match(stderr, /task "a", step 2, file: is required/);
  }
  assert.throws(() => Deno.statSync(desk.home), Deno.errors.NotFound);
});

Deno.test("an error names the task, the step and the field, and never the text", () => {
  const cases = [
    [withStep({ do: "clik", target: "Go" }), 'task "a", step 2, do: unknown step; did you mean "click"?'],
    [withStep({ do: SECRET }), 'task "a", step 2, do: unknown step; use '],
    [withStep({ do: "window close" }), 'task "a", step 2, do: unknown step'],
    [withStep({ target: "Go" }), 'task "a", step 2, do: is required'],
    [withStep(SECRET), 'task "a", step 2: expected an object'],
    [withStep({ do: "type", text: SECRET }), 'task "a", step 2: give either an element'],
    [withStep({ do: "type", target: "A", txt: SECRET }), 'task "a", step 2: unknown key "txt"; did you mean "text"?'],
    [withStep({ do: "type", target: "A", text: [SECRET] }), 'task "a", step 2, text: expected text'],
    [withStep({ do: "type", target: "A", text: `${SECRET}\x1b` }), 'task "a", step 2, text: holds a control'],
    [withStep({ do: "type", target: "A", stdin: true }), 'task "a", step 2: unknown key "stdin"'],
    [withStep({ do: "click", ref: 3 }), 'task "a", step 2: unknown key "ref"'],
    [withStep({ do: "read-page", window: "w1" }), 'task "a", step 2: unknown key "window"'],
    [withStep({ do: "click", target: "A", activate: true }), 'task "a", step 2, reason: is required'],
    [withStep(keyStep(SECRET)), 'task "a", step 2, combo: '],
    [withStep({ do: "wait", text: "A", timeout: "soon" }), 'task "a", step 2, timeout: '],
    [{ tasks: [task({ url: "javascript:alert(1)" })] }, 'task "a", url: expected '],
    [{ tasks: [task({ url: undefined })] }, 'task "a", url: give either'],
    [{ tasks: [task({ window: "w1" })] }, 'task "a", url: give either'],
    [{ tasks: [task({ has: ["captcha"] })] }, 'task "a", has: expected human-verification or '],
    [{ tasks: [task(), task({ name: undefined })] }, "task 2, name: is required"],
    [{ tasks: [task(), task()] }, 'task "a", name: tasks 1 and 2 have the same one'],
    [{ tasks: ["a", "b"].map((name) => task({ name, url: undefined, window: "w1" })) }, 'task "b", window: tasks 1'],
    [{ tasks: [task({ steps: Array(MAX_STEPS + 1).fill(READ) })] }, 'task "a", steps: must be at most 200 items'],
    [{ tasks: Array(MAX_TASKS + 1).fill(task()) }, "the plan, tasks: must be at most 1000 items"],
    [{ tasks: [] }, "the plan, tasks: must not be empty"],
    [[task()], "the plan: expected an object"],
  ];
  for (const [plan, start] of cases) {
    assert.throws(() => parsePlan(plan, STEPS), ({ code, message, reason }) => {
      assert.deepEqual([code, message.slice(0, start.length), reason.includes(SECRET)], ["bad_plan", start, false]);
      return true;
    });
  }
});

Deno.test("what cannot be read as a plan is refused with its cause", async () => {
  const cases = [
    [() => fromBytes(`{\r\n  "text": ${SECRET}\r\n}`), /^the plan is not JSON: .* at line 2, column 11$/],
    [() => readPlan(`{text: "${SECRET}"}`), /^the plan is not JSON: .* at line 1, column 2$/],
    [() => fromBytes(" \n"), /is empty/],
    [() => fromBytes(new Uint8Array([0x22, 0xe9, 0x22])), /not UTF-8/],
    [() => fromBytes("[".repeat(500_000)), /nested too deeply/],
    [() => readPlan({ tasks: "x".repeat(MAX_PLAN_BYTES) }), /larger than 1 MB/],
    [() => readPlan("/dev/zero"), /larger than 1 MB/],
    [() => readPlan("/no/such/plan.json"), /^cannot read \/no\/such\/plan.json: No such file or directory$/],
    [() => readPlan("/"), /^cannot read \/: Is a directory$/],
    [() => readPlan("-"), /command line only/],
  ];
  for (const [read, message] of cases) await assert.rejects(read, { message, exitCode: 2 });
});

Deno.test("Ctrl-C ends the wait for a plan that never comes", async () => {
  await using desk = testDesk();
  await desk.spawn(["mkfifo", "plan"]).done;
  const classify = desk.start(["classify", "plan"]);
  using _writer = await Deno.open(`${desk.folder}/plan`, { write: true });
  classify.kill("SIGINT");
  await until("it to end", () => classify.stderr);
  assert.equal((await classify.done).code, 130);
});

const typedText = fc.string({ unit: "grapheme" }).filter((text) => !/\p{Cc}/u.test(text));
const anyStep = fc.oneof(
  fc.constantFrom(READ, keyStep("Tab"), { do: "click", target: "Go", activate: true, reason: "why" }),
  fc.record({ do: fc.constant("type"), target: fc.constant("Field"), text: typedText }),
);
const anyPlan = fc.array(fc.array(anyStep, { minLength: 1 }), { minLength: 1, maxLength: 4 })
  .map((lists) => ({ tasks: lists.map((steps, index) => task({ name: `t${index}`, steps })) }));

Deno.test("a plan means the same with a BOM, CRLF, any indent, a comment or a trailing comma", async () => {
  const style = fc.record({
    bom: fc.constantFrom("", "\ufeff"),
    newline: fc.constantFrom("\n", "\r\n", "\r"),
    indent: fc.constantFrom(0, 2, "\t"),
    comment: fc.constantFrom("", "// a note\n", "/* a note */"),
    end: fc.constantFrom("}", ",}", "}\n\n"),
  });
  await fc.assert(fc.asyncProperty(anyPlan, style, async (plan, { bom, newline, indent, comment, end }) => {
    const text = (bom + comment + JSON.stringify(plan, undefined, indent).slice(0, -1) + end).replaceAll("\n", newline);
    const { tasks } = parsePlan(await fromBytes(text), STEPS);
    const typed = (steps, input) => steps.map((step) => input(step).text);
    for (const [index, { steps }] of plan.tasks.entries()) {
      assert.deepEqual(typed(tasks[index].steps, ({ input }) => input), typed(steps, (step) => step));
      assert.equal(classifyTask(tasks[index]).needs === "foreground", steps.some(({ activate }) => activate));
    }
  }));
});

Deno.test("any damage to a plan gives a plan or bad_plan, and quotes no typed text", async () => {
  const step = { do: "type", target: "Pin", text: SECRET };
  const text = JSON.stringify(withStep(step));
  const spot = fc.nat(text.length);
  const value = fc.jsonValue();
  const key = (...keys) => fc.constantFrom("__proto__", "constructor", ...keys);
  const damaged = fc.oneof(
    fc.tuple(spot, fc.nat(3), fc.string({ maxLength: 2 })).map(([at, cut, add]) =>
      text.slice(0, at) + add + text.slice(at + cut)
    ),
    fc.oneof(
      value,
      fc.tuple(key("name", "url", "has", "steps"), value).map(([key, value]) => ({ tasks: [task({ [key]: value })] })),
      fc.tuple(key("do", "target", "wait"), value).map(([key, value]) => withStep({ ...step, [key]: value })),
    ).map((plan) => JSON.stringify(plan)),
  );
  await fc.assert(
    fc.asyncProperty(damaged, async (written) => {
      try {
        parsePlan(await fromBytes(written), STEPS);
      } catch (error) {
        assert.ok(error instanceof HotdeskError && error.code === "bad_plan", error);
        assert.ok(!error.reason.includes(SECRET), error.reason);
      }
    }),
    { numRuns: 500 },
  );
});
