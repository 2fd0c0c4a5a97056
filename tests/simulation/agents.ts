// Agents that do whole jobs, by the commands and hooks that real ones use.
import { HotdeskError } from "../../src/base/errors.ts";
import { delay } from "../../src/base/waiting.ts";
import { CALLS, ended } from "./calls.ts";
import { check, PROPERTIES } from "./referee.ts";

const CALLS_EACH = 4;
/** Others in a scenario can make an agent look again a few times. Only a fault in the rules does so for ever. */
const MAX_DENIALS = 12;
const ROUNDS = 6;
const REACTION_MS = 100;

/** Starts an agent that no fault strikes, and gives `job` a way to run its commands. A refusal is undefined. */
function startAgent(play, name, job) {
  const owner = `${name}${play.agentCount++}`;
  const run = (command, input) =>
    play.start(command, input, owner).catch((error) => {
      if (!(error instanceof HotdeskError)) throw error;
      play.reached(error.code);
    });
  play.machine.spawn("worker", () => job(owner, run));
}

export const AGENTS = {
  /** It opens a window, clicks for a pop-up, thinks, and closes every window that it was told of. */
  browse(play, { thinkMs, openMs, marksWindows }) {
    const { desktop, person, referee } = play;
    const find = (id) => desktop.windows.find((window) => window.id === id);
    startAgent(play, "browser", async (_owner, run) => {
      Object.assign(desktop, { openMs, marksWindows });
      referee.agentsInBrowser++;
      const { window } = await run("window open", { url: "http://127.0.0.1/" }) ?? {};
      person.isGiven(find(window), "opened");
      const { opened = [] } = window && await run("click", { target: "Go", window }) || {};
      referee.agentsInBrowser--;
      for (const { id, leased } of opened) {
        if (leased) person.isGiven(find(id), "leased"), play.reached("a pop-up is leased");
      }
      const own = find(window) ?? {};
      own.isLeased = true;
      await delay(thinkMs);
      own.isLeased = false;
      for (const id of window ? [...opened.map(({ id }) => id), window] : []) await run("window close", { window: id });
    });
  },

  /** It leases an app's window by name. While it thinks, that app exits and the person starts another. */
  outliveApp(play, { thinkMs }) {
    const { machine, desktop, person } = play;
    const app = machine.spawn("viewer");
    person.starts(app);
    const leased = Object.assign(person.windows.pop(), { isPersons: false });
    person.switches(1);
    startAgent(play, "viewer", async (_owner, run) => {
      if (!await run("window lease", { window: leased.id })) return;
      await delay(thinkMs);
      person.seesClosed(leased);
      desktop.quit(app);
      person.starts(machine.spawn("notes"));
      if (person.windows.at(-1).id === leased.id) play.reached("a leased window's id is reused");
      await delay(REACTION_MS);
      person.switches(1);
      await delay(thinkMs);
      await run("window close", { window: leased.id });
    });
  },

  /** Two agents that each think for longer than the ttl between calls, and retry what is denied. */
  thinkSlowly(play, { browser }) {
    for (let count = 0; count < 2; count++) {
      startAgent(play, "thinker", async (owner) => {
        for (let done = 0, denials = 0; done < CALLS_EACH; await delay(play.config.ttl + 100)) {
          const job = CALLS.hook(play, { owner, browser, holdMs: 100 });
          await ended(job.process);
          if (job.refusal === "look_again") denials++;
          else done++;
          check(denials <= MAX_DENIALS, PROPERTIES.finishes, `${owner} has been denied ${denials} times`);
        }
        play.reached("a slow agent finishes");
      });
    }
  },

  /** Three agents that loop `run`, and a person who starts to type in the midst of them. */
  loop(play, { afterMs, source }) {
    for (let count = 0; count < 3; count++) {
      startAgent(play, "looper", async (owner) => {
        for (let round = 0; round < ROUNDS; round++) await ended(CALLS.run(play, { owner, holdMs: 500 }).process);
      });
    }
    play.machine.after(afterMs, () => play.person.typesFor(6000, source));
  },
};
