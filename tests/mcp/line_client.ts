import { PROGRAM, until } from "../support/hotdesk.ts";

/** A client that writes lines as they are given, and keeps every line that comes back. For `await using`. */
export function lineClient(desk, args, { env, prefix = [] } = {}) {
  const [program, ...rest] = [...prefix, ...PROGRAM, ...args];
  const variables = Object.fromEntries(
    Object.entries({ ...desk.env, ...env }).filter(([, value]) => value !== undefined),
  );
  const options = { args: rest, cwd: desk.folder, clearEnv: true, env: variables, stdin: "piped", stdout: "piped" };
  const child = new Deno.Command(program, options).spawn();
  const writer = child.stdin.getWriter();
  let [text, ids] = ["", 0];
  const reading = child.stdout.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (piece) => void (text += piece) }));
  const client = {
    pid: child.pid,
    status: child.status,
    text: () => text,
    messages: () => text.split("\n").slice(0, -1).flatMap((line) => JSON.parse(line)),
    write: (line) => writer.write(new TextEncoder().encode(`${line}\n`)),
    send: (message) => client.write(JSON.stringify({ jsonrpc: "2.0", ...message })),
    answerTo: (id) =>
      until(`the answer to ${id}`, () => client.messages().find((one) => one.id === id && !one.method), 180_000),
    /** Sends a request, and returns its id. */
    ask: (method, params) => (client.send({ id: ++ids, method, params }), ids),
    start: (name, input = {}, _meta) => client.ask("tools/call", { name, arguments: input, _meta }),
    call: async (...call) => (await client.answerTo(client.start(...call))).result,
    async introduce(name) {
      const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name, version: "1" } };
      await client.answerTo(client.ask("initialize", hello));
      await client.send({ method: "notifications/initialized" });
    },
    async [Symbol.asyncDispose]() {
      await writer.close().catch(() => {});
      await Promise.all([child.status, reading]);
    },
  };
  return client;
}
