// How fast, and how briefly, a window's controls are listed.
import { MAX_REFS } from "../../src/automation/refs.ts";
import { connectMcp } from "./mcp_client.ts";
import { openPeer, type Peer, type Reader } from "./peers.ts";
import { openPage, output, type Rig, until } from "./rig.ts";
import { type Line, median, ms } from "./table.ts";

const CONTROLS = [
  (name: string) => `<button>${name}</button>`,
  (name: string) => `<input aria-label="${name}">`,
  (name: string) => `<label><input type="checkbox">${name}</label>`,
  (name: string) => `<a href="#">${name}</a>`,
];

export const controls = (size: number): string =>
  Array.from({ length: size }, (_, at) => `<p>${CONTROLS[at % CONTROLS.length](`Control ${at}`)}</p>`).join("");

const countControls = (text: string): number => new Set(text.match(/Control \d+/g)).size;

function discoverText(rig: Rig, window: string): Promise<string> {
  return output(rig, [...rig.compiled.hotdesk, "discover", "--window", window, "--limit", String(MAX_REFS)]);
}

interface Race {
  what: string;
  size: number;
  rounds: number;
  /** How many times faster than each peer it has to be. */
  targets: Partial<Record<Peer, number>>;
  ours(window: string): Promise<string>;
}

/** Reads one page with each in turn. A reading that misses a control is a failure, not a time. */
async function* race(rig: Rig, { what, size, rounds, targets, ours }: Race): AsyncGenerator<Line> {
  await using page = await openPage(rig, controls(size));
  await until("the page to load", async () => countControls(await ours(page.id)) === size);

  async function time(read: Reader["read"]): Promise<number> {
    const began = performance.now();
    const text = await read();
    const elapsed = performance.now() - began;
    if (countControls(text) !== size) throw new Error(`it found ${countControls(text)} of them, in ${ms(elapsed)}`);
    return elapsed;
  }

  for (const [peer, factor] of Object.entries(targets)) {
    const [mine, theirs]: number[][] = [[], []];
    let failure: Error | undefined;
    const reader = await openPeer(rig, peer as Peer, page.id).catch((error) => void (failure = error));
    for (let round = 0; round < rounds; round++) {
      mine.push(await time(() => ours(page.id)));
      if (!failure) await time(reader!.read).then((elapsed) => theirs.push(elapsed), (error) => failure = error);
    }
    await reader?.[Symbol.asyncDispose]();

    const line = { what, measured: ms(median(mine)), target: factor > 1 ? `${factor}× faster` : "no slower" };
    const speedUp = median(theirs) / median(mine);
    yield failure ? { ...line, against: `${peer} gave no figure: ${failure.message}` } : {
      ...line,
      against: `${peer}, ${ms(median(theirs))}`,
      ratio: `${speedUp.toFixed(2)}× as fast`,
      met: speedUp >= factor,
    };
  }
}

/** The whole `hotdesk discover` process is timed, against only the reading of each peer. */
export async function* discover(rig: Rig): AsyncGenerator<Line> {
  for (const [size, rounds] of [[500, 3], [5000, 1]]) {
    const targets = { pyatspi: 1, xa11y: 1, "cua-driver": 1 };
    const what = `\`discover\`, ${size} controls in Chromium`;
    yield* race(rig, { what, size, rounds, targets, ours: (window) => discoverText(rig, window) });
  }
}

export async function* mcp(rig: Rig): AsyncGenerator<Line> {
  await using server = await connectMcp(rig);
  const ours = (window: string): Promise<string> => server.call("discover", { window });
  const what = "`discover` through `mcp`, 50 controls";
  yield* race(rig, { what, size: 50, rounds: 11, targets: { "cua-driver": 1 }, ours });
}

const FIELDS = ["First name", "Last name", "Email address", "Phone", "Street address", "City", "Postal code"];
const SIGN_UP = `<a href="#">Home</a> <a href="#">Pricing</a> <a href="#">Sign in</a>
  ${FIELDS.map((label, at) => `<label>${label} <input ${at < 3 ? "required" : ""}></label>`).join("")}
  <label>Password <input type="password" required></label>
  <label>Country <select><option>United Kingdom<option>France</select></label>
  <label><input type="checkbox" checked>Send me product news</label>
  <label><input type="checkbox">I accept the terms of service</label>
  <button>Cancel</button> <button>Create account</button>`;

export async function* text(rig: Rig): AsyncGenerator<Line> {
  await using page = await openPage(rig, SIGN_UP);
  await until("the page to load", async () => (await discoverText(rig, page.id)).includes("Create account"));
  const [listing] = (await discoverText(rig, page.id)).split("browser:\n");
  const count = listing.trim().split("\n").length;
  const each = listing.length / count;
  yield {
    what: `text of \`discover\`, a sign-up form of ${count} controls`,
    measured: `${each.toFixed(1)} characters a control`,
    target: "at most 35",
    met: each <= 35,
  };
}
