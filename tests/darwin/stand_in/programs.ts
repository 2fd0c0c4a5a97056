import { Buffer } from "node:buffer";
import { shellQuote } from "../../../src/base/text.ts";

/**
 * Stands in for system programs. Each is a script that hands its arguments to `run`, in the test's process, and then
 * prints and exits as the result says. Bash starts twenty times faster than Deno would.
 */
export function servePrograms(folder, names, run) {
  const server = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const programs = Object.fromEntries(names.map((name) => [name, `${folder}/${name}`]));
  for (const [name, path] of Object.entries(programs)) {
    const connect = `exec 3<>/dev/tcp/127.0.0.1/${server.addr.port}`;
    const script = `#!/bin/bash\n${connect}\nprintf '%s\\0' $# ${name} "$@" >&3\nread -r -d '' <&3\neval "$REPLY"\n`;
    Deno.writeTextFileSync(path, script, { mode: 0o700 });
  }

  async function answer(connection) {
    let received = Buffer.alloc(0);
    for await (const bytes of connection.readable) {
      received = Buffer.concat([received, bytes]);
      const [count, name, ...args] = received.toString().split("\0").slice(0, -1);
      if (!name || args.length < Number(count)) continue;
      const { stdout = "", stderr = "", code = 0, signal } = run(name, args);
      const end = signal ? `kill -${signal} $$` : `exit ${code}`;
      const reply = `printf %s ${shellQuote(stdout)}; printf %s ${shellQuote(stderr)} >&2; ${end}\0`;
      await connection.writable.getWriter().write(Buffer.from(reply));
    }
  }

  (async () => {
    // A program that was cancelled hangs up early.
    for await (const connection of server) answer(connection).catch(() => {});
  })();
  return { programs, server };
}
