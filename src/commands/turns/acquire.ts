import * as z from "zod/mini";
import { about, duration } from "../../base/schema.ts";
import { oneLine } from "../../base/text.ts";
import { type Identity, sameOwner } from "../../rules/lock.ts";
import { release as releaseTurn } from "../../rules/turns.ts";
import { peekLock } from "../../store/store.ts";
import { shortOwner } from "../../presence/caller.ts";
import { releaseAll, windDown } from "../../turns/end_turn.ts";
import { focusReturned } from "../../turns/restore.ts";
import { takeTurn } from "../../turns/take_turn.ts";
import { defineCommand } from "../command.ts";
import { livingProcess, pidSchema, policyFor, reasonField, resourceField, waitField } from "./shared.ts";

export const acquire = defineCommand({
  summary: "Wait for a turn and keep it until release or expiry; asking again refreshes it",
  example: 'hotdesk acquire --ttl 2m --reason "filling the signup form"',
  input: z.strictObject({
    resource: resourceField,
    wait: waitField,
    ttl: about(
      "How long the turn lasts after its last call",
      z.optional(duration.check(z.refine((ms) => ms > 0, "must be more than 0"))),
    ),
    pid: about("End the turn when this process dies", z.optional(pidSchema)),
    reason: reasonField,
  }),
  positionals: ["resource"],
  reach: "foreground",
  offeredTo: ["mcp"],
  async run({ resource, wait, ttl, pid, reason }, context) {
    const agent = pid ? livingProcess(context.desk.host, pid) : context.caller.agent;
    const held = peekLock(context.desk, resource).lock.turn;
    if (held && sameOwner(held, context.caller)) ttl ??= held.ttl;
    const turn = { resource, reason, ttl, policy: policyFor(resource), waitMs: wait, kept: true };
    const token = await takeTurn({ ...context, caller: { ...context.caller, agent } }, turn);
    return { resource, owner: context.caller.owner, token };
  },
  render: ({ resource, owner, token }) => oneLine(`${shortOwner(owner)} holds ${resource} (token ${token})`),
});

export const release = defineCommand({
  summary: "End your turn, and give focus back",
  example: "hotdesk release",
  input: z.strictObject({
    resource: resourceField,
    all: about("Release everything that you hold, leases too", z.optional(z.boolean())),
  }),
  positionals: ["resource"],
  reach: "manages",
  offeredTo: ["mcp"],
  toleratesBadConfig: true,
  async run({ resource, all }, context) {
    const isMine = (turn: Identity): boolean => sameOwner(turn, context.caller);
    const released = all
      ? await releaseAll(context, isMine)
      : await windDown(context, resource, (lock, world) => releaseTurn(lock, world, isMine) ? [resource] : []);
    if (released.length > 0) await focusReturned(context);
    return { owner: context.caller.owner, released };
  },
  render: ({ owner, released }) =>
    oneLine(released.length > 0 ? `released ${released.join(", ")}` : `nothing to release for ${shortOwner(owner)}`),
});
