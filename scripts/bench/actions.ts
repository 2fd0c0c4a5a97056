// What an agent waits for at each step, beside agent-browser doing the same in the same window.
import { delay } from "../../src/base/waiting.ts";
import { connectMcp } from "./mcp_client.ts";
import { attachAgentBrowser } from "./peers.ts";
import { openPage, output, type Rig, until } from "./rig.ts";
import { atMost, type Line, median, ms, timed } from "./table.ts";

const ROUNDS = 15;
/** Lets the browser finish with one tool's action before the next is timed. */
const REST_MS = 150;

const FORM = `<title>Sign up</title><h1>Sign up</h1>
  <p><label>Name <input id="name"></label> <label>Email <input type="email"></label>
  <p><label>Notes <textarea id="notes" rows="5" cols="60"></textarea></label>
  <p><label><input type="checkbox">Send me news</label>
  <p><button id="save" onclick="said.textContent = said.textContent === 'Saved' ? 'Undone' : 'Saved'">Save</button>
  <p id="said">Not saved`;

const WORDS = "the quick brown fox jumps over a lazy dog ";
/** It differs in each round, so that the last round's text cannot pass for it. */
const prose = (length: number, round: number): string => `${10 + round} ${WORDS.repeat(30)}`.slice(0, length - 1) + ".";

const WAYS = ["compiled", "bundled", "mcp", "peer"] as const;
type Way = typeof WAYS[number];

interface Step {
  what: string;
  /** The most that it may take, in multiples of agent-browser's time. */
  targets: { command: number; mcp: number };
  ways(round: number): { command: string[]; mcp: [tool: string, input: Record<string, unknown>]; peer: string[] };
  /** Whether the page, or for a reading the answer, shows that it was done. */
  isDone(answer: string, round: number): Promise<boolean>;
}

export async function* actions(rig: Rig): AsyncGenerator<Line> {
  const env = { ...rig.env, HOTDESK_OWNER: "bench" };
  const hotdesk = (...args: string[]): Promise<string> => output({ ...rig, env }, [...rig.compiled.hotdesk, ...args]);
  await using _persons = await openPage(rig, "");
  const path = `${rig.folder}/sign-up.html`;
  Deno.writeTextFileSync(path, `<!doctype html>${FORM}`);
  const window = (await hotdesk("window", "open", `file://${path}`)).trim();
  await using _closing = {
    [Symbol.asyncDispose]: async () => void await hotdesk("window", "close", "--window", window),
  };
  await using server = await connectMcp({ ...rig, env });
  await using peer = await attachAgentBrowser(rig, "Sign up");

  const { elements } = JSON.parse(await hotdesk("discover", "--window", window, "--json"));
  const refOf = (name: string): number => elements.find((one: { name: string }) => one.name === name).ref;
  const inPage = async (expression: string): Promise<unknown> => JSON.parse(await peer.run("eval", expression));

  const typing = (
    what: string,
    field: string,
    text: (round: number) => string,
    command: number,
    mcp: number,
  ): Step => ({
    what: `\`type\`, ${what}`,
    targets: { command, mcp },
    ways: (round) => ({
      command: ["type", String(refOf(field)), text(round)],
      mcp: ["type", { ref: refOf(field), text: text(round) }],
      peer: ["fill", `#${field.toLowerCase()}`, text(round)],
    }),
    isDone: async (_, round) => await inPage(`document.getElementById("${field.toLowerCase()}").value`) === text(round),
  });
  const steps: Step[] = [
    {
      what: "`discover`, a small form",
      targets: { command: 4, mcp: 1.5 },
      ways: () => ({
        command: ["discover", "--window", window],
        mcp: ["discover", { window }],
        peer: ["snapshot", "--interactive"],
      }),
      isDone: (answer) => Promise.resolve(answer.includes("Send me news")),
    },
    {
      what: "`click` that changes the page",
      targets: { command: 5, mcp: 2.5 },
      ways: () => ({
        command: ["click", String(refOf("Save"))],
        mcp: ["click", { ref: refOf("Save") }],
        peer: ["click", "#save"],
      }),
      isDone: async (_, round) => await inPage("said.textContent") === (round % 2 === 0 ? "Saved" : "Undone"),
    },
    typing("12 characters", "Name", (round) => `${100 + round}@mail.org`, 7, 3),
    typing("12 characters in three words", "Name", (round) => prose(12, round), 7, 3),
    typing("1,000 characters", "Notes", (round) => prose(1000, round), 15, 10),
  ];

  function run(way: Way, { command, mcp, peer: args }: ReturnType<Step["ways"]>): Promise<string> {
    if (way === "peer") return peer.run(...args);
    return way === "mcp" ? server.call(...mcp) : output({ ...rig, env }, [...rig[way].hotdesk, ...command]);
  }

  for (const { what, targets, ways, isDone } of steps) {
    const times: Record<Way, number[]> = { compiled: [], bundled: [], mcp: [], peer: [] };
    for (let round = 0; round < WAYS.length * ROUNDS; round++) {
      const way = WAYS[round % WAYS.length];
      let answer = "";
      times[way].push(await timed(async () => answer = await run(way, ways(round))));
      if (answer.includes("unverified")) throw new Error(`${what} was unverified`);
      await until(`${what} to show in the page`, () => isDone(answer, round));
      await delay(REST_MS);
    }
    for (const way of ["compiled", "bundled", "mcp"] as const) {
      const [how, target] = way === "mcp" ? ["over MCP", targets.mcp] : [rig[way].name, targets.command];
      const [ours, theirs] = [median(times[way]), median(times.peer)];
      const against = `agent-browser, ${ms(theirs)}`;
      yield { what: `${what}, ${how}`, measured: ms(ours), against, ...atMost(target, ours, theirs) };
    }
  }
}
