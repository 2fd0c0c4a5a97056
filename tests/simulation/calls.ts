// The four ways to ask for a turn, through the product's own code, and what each does with it.
import { withForeground } from "../../src/automation/foreground.ts";
import { HotdeskError } from "../../src/base/errors.ts";
import { delay } from "../../src/base/waiting.ts";
import { claude } from "../../src/clients/claude.ts";
import { BROWSER_POLICY, DESKTOP_POLICY, FOREGROUND } from "../../src/config/config.ts";
import { handleEvent } from "../../src/hooks/handle.ts";
import { withCall } from "../../src/turns/call.ts";
import { takeTurn } from "../../src/turns/take_turn.ts";

/** Longer than all the work in any scenario. */
export const PATIENCE_MS = 3_600_000;

/** A look at the screen comes this long before the decision that uses it, at most. */
const LOOK_MS = 5;

/** Starts a hotdesk process that runs `program`, and tells the referee what that process is told. */
function ask(play, kind, { owner, waitMs = PATIENCE_MS, browser, fault, command, parent }, program) {
  const { machine, referee, person } = play;
  const agent = play.agentOf(owner);
  const job = {
    ...{ kind, owner, agent, command, waitMs, inheritedToken: parent?.token },
    name: `${owner}'s ${kind} ${play.jobs.size}`,
    policy: browser ? BROWSER_POLICY : DESKTOP_POLICY,
    kept: kind === "hook" || kind === "acquire",
    exclusive: kind === "run" || kind === "action",
    patient: waitMs === PATIENCE_MS,
  };
  const turn = { resource: FOREGROUND, policy: job.policy, reason: job.name, waitMs };
  const caller = { owner, agent: agent?.id, inside: parent && { resource: FOREGROUND, token: parent.token } };
  const run = (context) =>
    program(context, turn, job).catch((error) => {
      if (!(error instanceof HotdeskError)) throw error;
      play.reached(error.code);
      job.refusal = error.code;
      if (!job.token) referee.refused(job, error.details.place ? "waiting" : error.code);
    });
  job.process = play.spawn(kind, caller, run, { parent: parent?.command ?? agent });
  job.process.onKernelLock = () => {
    if (job.token) return;
    referee.asks(job);
  };
  job.process.onLog = (line) => {
    const token = Number(/^has turn (\d+)/.exec(line)?.[1]);
    if (!token) return;
    person.admitted(job, token, job.process.wasStopped ? 0 : machine.now - LOOK_MS);
    try {
      referee.admitted(job, token);
    } catch (violation) {
      machine.fail(violation);
    }
  };
  play.jobs.set(job.name, job);
  play.doom(job.process, fault);
  return job;
}

/** Another program's tool cannot be fenced, so it is taken to stop when its call does. */
function act({ referee, desktop, person, toolWindow }, job, sender) {
  if (!referee.believes(job) && job.kind !== "acquire") return;
  if (job.policy.input) {
    person.lendsTo(toolWindow);
    desktop.input({ isCommand: true, sender });
  } else if (desktop.front !== toolWindow) person.isRobbedBy(toolWindow);
  desktop.raise(toolWindow, job.policy.input ? "pager" : "app");
}

/** Resolves once the process has ended, however it does. */
export async function ended(process) {
  while (process.alive) await delay(100);
}

export const CALLS = {
  hook(play, event) {
    const { machine, referee, config } = play;
    const { holdMs, losesAfter } = event;
    const send = (context, moment, { resource, policy, reason, waitMs }) => {
      const use = { id: reason, purpose: reason, matches: [{ gate: { resource, ...policy } }] };
      return handleEvent(context, { moment, client: claude }, [use], waitMs);
    };
    return ask(play, "hook", event, async (context, turn, job) => {
      await send(context, "before", turn);
      job.tool = play.spawn("tool", context.caller, async (context) => {
        await delay(holdMs / 4);
        // Input late in a call that never reports back is taken for the person's.
        if (machine.now - job.admittedAt < config.callLimit / 3) act(play, job);
        await delay(holdMs * 3 / 4);
        if (losesAfter) return play.reached("an after-event is lost");
        job.tool.onKernelLock = () => (referee.closed(job), job.tool.onKernelLock = undefined);
        await send(context, "after", turn).catch((error) => error instanceof HotdeskError || Promise.reject(error));
      });
    });
  },

  run(play, event) {
    const { holdMs, inside } = event;
    const command = play.machine.spawn("command");
    async function work() {
      await delay(holdMs / 2);
      act(play, job);
      if (inside) await ended(CALLS.action(play, { owner: inside, holdMs: 50, parent: job }).process);
      await delay(holdMs / 2);
      play.machine.kill(command);
    }
    const job = ask(
      play,
      "run",
      { ...event, command },
      (context, turn) =>
        withCall(context, { ...turn, command: command.id }, async () => {
          command.hasBegun = true;
          play.machine.after(0, work, command);
          const { promise, resolve } = Promise.withResolvers();
          command.onExit = () => play.machine.after(0, resolve, job.process);
          if (command.alive) await promise;
        }),
    );
    // A command that is being held back ends with hotdesk.
    job.process.onExit = () => command.hasBegun || play.machine.kill(command);
    return job;
  },

  action(play, event) {
    const { referee, config, flaws } = play;
    return ask(play, "action", event, (context, turn, job) => {
      async function work({ fence }) {
        try {
          for (let left = event.holdMs; left >= 0; left -= config.ttl / 3) {
            if (!flaws.skipsFence) await fence();
            referee.passedFence(job);
            act(play, job, job.process);
            await delay(Math.min(left, config.ttl / 3));
          }
        } finally {
          referee.closed(job);
        }
      }
      return event.browser ? withCall(context, turn, work) : withForeground(context, turn, work);
    });
  },

  acquire(play, event) {
    return ask(play, "acquire", event, async (context, turn, job) => {
      const isAlone = () => play.referee.recentWork(0).every((other) => other === job);
      await takeTurn(context, { ...turn, kept: true });
      // With no call open, only what it does straight away can be told from the person's doing.
      if (!job.process.wasStopped && isAlone()) act(play, job);
    });
  },
};
