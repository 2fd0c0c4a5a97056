// An MCP server that logs each line that it is sent. `slow` is answered only when a `ping` comes; `crash` ends it.
import { createInterface } from "node:readline";

const slow = [];
const answer = (id) =>
  console.log(`{ "id" : ${JSON.stringify(id)}, "result": {"content": [], "n": 12345678901234567890} }`);
for await (const line of createInterface({ input: process.stdin })) {
  Deno.writeTextFileSync("received", `${line}\n`, { append: true });
  for (const { id, method, params } of [JSON.parse(line)].flat()) {
    if (params?.name === "crash") Deno.exit(9);
    if (method === "ping") slow.splice(0).forEach(answer);
    if (params?.name === "slow") console.log(JSON.stringify({ id: slow[slow.push(id) - 1], method: "roots/list" }));
    else if (id !== undefined && method) answer(id);
  }
}
