import { bindByAddress } from "./library.ts";

const SYMBOLS = {
  clock_gettime: { parameters: ["i32", "buffer"], result: "i32" },
  fcntl: { parameters: ["i32", "i32", "i32"], result: "i32" },
  getsid: { parameters: ["i32"], result: "i32" },
  setsid: { parameters: [], result: "i32" },
  sigaction: { parameters: ["i32", "buffer", "buffer"], result: "i32" },
} as const;

/** Unlike CLOCK_BOOTTIME, it stops while the machine sleeps. */
const CLOCK_MONOTONIC = 1;
const F_SETFD = 2;
const FD_CLOEXEC = 1;
const SIG_IGN = 1n;
/** A `struct sigaction`, whose first word is the handler. All zeros is the default action. */
const SIGACTION_WORDS = 19;

type Libc = Deno.DynamicLibrary<typeof SYMBOLS>["symbols"];

let library: Libc | undefined;
const libc = (): Libc => library ??= bindByAddress("libc.so.6", SYMBOLS);

const time = new BigInt64Array(2);

export function monotonicMs(): number {
  libc().clock_gettime(CLOCK_MONOTONIC, time);
  return Number(time[0]) * 1000 + Math.floor(Number(time[1]) / 1e6);
}

export function sessionLeader(): number {
  return libc().getsid(0);
}

export function startSession(): void {
  libc().setsid();
}

export function isIgnored(signal: number): boolean {
  const action = new BigUint64Array(SIGACTION_WORDS);
  libc().sigaction(signal, null, action);
  return action[0] === SIG_IGN;
}

export function setSignalAction(signal: number, to: "default" | "ignore"): void {
  const action = new BigUint64Array(SIGACTION_WORDS);
  if (to === "ignore") action[0] = SIG_IGN;
  libc().sigaction(signal, action, null);
}

export function closeOnExec(descriptor: number): void {
  libc().fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}
