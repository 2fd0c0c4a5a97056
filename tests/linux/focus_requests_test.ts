import assert from "node:assert/strict";
import { FocusRequests } from "../../src/desktop/linux/x11/focus_requests.ts";

const [FRONT, WANTED, OTHER] = [1, 2, 3];

function after(...made) {
  const requests = new FocusRequests();
  for (const request of made) requests.add({ cause: "pager", at: 0, ...request });
  return requests;
}

Deno.test("a pager's request explains the focus once, also when a slow window manager does other things first", () => {
  const requests = after({ xid: WANTED });
  const causes = [[FRONT, 100], [undefined, 500], [WANTED, 900], [WANTED, 950]].map((look) => requests.answer(...look));
  assert.deepEqual(causes, [undefined, undefined, "pager", undefined]);
});

Deno.test("a request that may have been ignored explains nothing for long", () => {
  for (const request of [{ xid: WANTED, cause: "app" }, {}]) {
    assert.ok(after(request).answer(WANTED, 100));
    assert.equal(after(request).answer(WANTED, 900), undefined);
  }
});

Deno.test("an answer ends the requests that came before it, and leaves those that came after", () => {
  const requests = after({ xid: FRONT }, { xid: WANTED }, { xid: OTHER });
  assert.deepEqual([WANTED, FRONT, OTHER].map((xid) => requests.answer(xid, 100)), ["pager", undefined, "pager"]);
});

Deno.test("a pager's request is overtaken by a later one, unless there has been a look in between", () => {
  const requests = after({ xid: WANTED }, { xid: OTHER, cause: "app" });
  assert.deepEqual([WANTED, OTHER].map((xid) => requests.overtakenBy(xid, 100)), [[], [WANTED]]);
  requests.answer(FRONT, 100);
  assert.deepEqual(requests.overtakenBy(OTHER, 200), []);
});
