// What running a plan's tasks at once saves, on a site that is slow to answer.
import { delay } from "../../src/base/waiting.ts";
import { openPage, output, type Rig } from "./rig.ts";
import { type Line, timed } from "./table.ts";

const TASKS = 20;
const ANSWER_MS = 500;
const FORM = `<body onkeydown="if (event.key === 'F2') document.body.append('Editing')">
  <form action="/thanks"><label>Email <input name="email"></label><button>Join</button></form>`;

function plan(url: string): string {
  const key = { do: "key", combo: "F2", activate: true, reason: "a shortcut" };
  const tasks = Array.from({ length: TASKS }, (_, at) => ({
    name: `t${at}`,
    url: `${url}/form?${at}`,
    steps: [
      { do: "type", target: "Email", text: `t${at}@example.com` },
      ...at % 5 === 0 ? [key] : [],
      { do: "click", target: "Join" },
      { do: "wait", text: "Thanks" },
    ],
  }));
  return JSON.stringify({ tasks });
}

export async function* batch(rig: Rig): AsyncGenerator<Line> {
  await using _front = await openPage(rig, "");
  const emails = new Set<string | null>();
  await using site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === "/thanks") emails.add(searchParams.get("email"));
    await delay(ANSWER_MS);
    const body = pathname === "/thanks" ? "<p>Thanks" : FORM;
    return new Response(body, { headers: { "content-type": "text/html" } });
  });

  async function seconds(...flags: string[]): Promise<number> {
    emails.clear();
    const command = [...rig.compiled.hotdesk, "batch", "-", ...flags];
    const elapsed = await timed(() => output(rig, command, plan(`http://127.0.0.1:${site.addr.port}`)));
    const arrived = Array.from({ length: TASKS }, (_, at) => emails.has(`t${at}@example.com`)).filter(Boolean).length;
    if (arrived < TASKS) throw new Error(`only ${arrived} of ${TASKS} forms arrived`);
    return elapsed / 1000;
  }

  const [serial, together] = [await seconds("--jobs", "1"), await seconds()];
  yield {
    what: `\`batch\`, ${TASKS} forms on pages that take ${ANSWER_MS} ms, four with a real key`,
    measured: `${together.toFixed(1)} s`,
    against: `\`--jobs 1\`, ${serial.toFixed(1)} s`,
    ratio: `${(serial / together).toFixed(2)}× as fast`,
    target: "4× faster",
    met: serial / together >= 4,
  };
}
