// What the operator shows of itself: where it listens, and whose plans it has. None of it is ever acted on.
import { readState, removeFile, writeState } from "../base/files.ts";
import type { ProcessId } from "../host/host.ts";
import { sameProcess } from "../host/processes.ts";
import { peekLock } from "../store/store.ts";
import type { Desk } from "../turns/desk.ts";
import { OPERATOR } from "../turns/guard.ts";

export interface Request {
  owner: string;
  tasks: number;
  running: boolean;
  /** When it was queued, or started, on the host's clock. */
  since: number;
}

export interface OperatorState {
  process: ProcessId;
  socket: string;
  /** In order of arrival. */
  requests: Request[];
}

/** macOS has room for 104 bytes, with the final NUL. */
const MAX_SOCKET_PATH = 103;
const SOCKET_NAME = "operator.sock";
const SPARE_PREFIX = "hotdesk-operator-";

const statePath = ({ home }: Desk): string => `${home}/operator.json`;

/** Undefined unless an operator is serving. */
export function findOperator(desk: Desk): OperatorState | undefined {
  const state = readState<OperatorState>(statePath(desk));
  return sameProcess(state?.process, peekLock(desk, OPERATOR).lock.turn?.agent) ? state : undefined;
}

export function saveOperator(desk: Desk, state: OperatorState): void {
  writeState(statePath(desk), state);
}

/** A free path in a folder that only this user can enter. */
export function newSocketPath({ home }: Desk): string {
  const path = `${home}/${SOCKET_NAME}`;
  if (new TextEncoder().encode(path).length > MAX_SOCKET_PATH) {
    return `${Deno.makeTempDirSync({ dir: "/tmp", prefix: SPARE_PREFIX })}/${SOCKET_NAME}`;
  }
  removeFile(path);
  return path;
}

/** Removes the files of this operator, or of the one before it. */
export function forgetOperator(desk: Desk): void {
  const socket = readState<OperatorState>(statePath(desk))?.socket;
  removeFile(statePath(desk));
  if (socket) removeFile(socket);
  if (socket?.startsWith(`/tmp/${SPARE_PREFIX}`)) removeFile(socket.slice(0, socket.lastIndexOf("/")));
}
