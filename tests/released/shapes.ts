import assert from "node:assert/strict";

/** Fields whose values a program would compare. Of the others only the type is pinned. */
const KEYWORDS = [
  ...["ok", "exit", "code", "decision", "retry", "via", "effect", "status", "needs", "do", "role", "event", "paused"],
  ...["truncated", "page", "leased", "loading", "frozen", "isAccessory", "outcome", "cover"],
];

/** `actual` has every field of `expected`, and may have more. */
export function assertShape(actual, expected, path) {
  const kind = (value) => value === null ? "null" : value?.constructor.name;
  assert.equal(kind(actual), kind(expected), path);
  if (expected instanceof Object) {
    for (const [key, value] of Object.entries(expected)) assertShape(actual[key], value, `${path}.${key}`);
  } else if (KEYWORDS.includes(path.split(".").at(-1))) assert.equal(actual, expected, path);
}

/** Runs each pinned command line, with `${NAME}` filled in from `facts`. `${WINDOW}` is the first window printed. */
export async function replay(desk, calls, facts) {
  for (const { args, output } of calls) {
    const actual = await desk.json(args.map((word) => word.replace(/\$\{(\w+)\}/, (_, name) => facts[name])));
    assertShape(actual, output, args.join(" "));
    facts.WINDOW ??= actual.window;
  }
}
