/** Marks every process that an `instance` command starts, so that one that it leaves behind can be found. */
export const LAUNCH_VARIABLE = "HOTDESK_LAUNCH";

/** The part of a host that starting a helper needs. */
export interface HelperHost {
  /** From now on, no program that this process starts inherits a descriptor above 2. */
  sealDescriptors(): void;
}

/**
 * Starts a program that may outlive hotdesk: the keeper, a browser or the notify command. It is no part of the caller's
 * job, so it gets none of the job's descriptors. Under `flock job.lock hotdesk acquire` it would keep the file locked.
 */
export function startHelper(
  host: HelperHost,
  [program, ...args]: string[],
  { cwd, env, stdin = "null" }: Pick<Deno.CommandOptions, "cwd" | "env" | "stdin">,
): Deno.ChildProcess {
  host.sealDescriptors();
  const stdio = { stdin, stdout: "null", stderr: "null" } as const;
  return new Deno.Command(program, { args, cwd, env: { ...env, [LAUNCH_VARIABLE]: "" }, ...stdio }).spawn();
}
