import { appCommand } from "./desktop.ts";

/** Starts a private bus, and returns its address. It can start only the `services` (name: command) that it is given. */
export async function startBus(desk, name, services = {}) {
  const folder = `${desk.folder}/${name}`;
  Deno.mkdirSync(`${folder}/services`, { recursive: true });
  for (const [service, command] of Object.entries(services)) {
    Deno.writeTextFileSync(
      `${folder}/services/${service}.service`,
      `[D-BUS Service]\nName=${service}\nExec=${command}\n`,
    );
  }
  Deno.writeTextFileSync(
    `${folder}/bus.conf`,
    `<busconfig>
      <listen>unix:path=${folder}/bus</listen>
      <servicedir>${folder}/services</servicedir>
      <policy context="default">
        <allow user="*"/><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
      </policy>
    </busconfig>`,
  );
  const daemon = desk.spawn(["dbus-daemon", `--config-file=${folder}/bus.conf`, "--print-address", "--nofork"]);
  await daemon.until("it had an address", () => daemon.stdout);
  return `unix:path=${folder}/bus`;
}

/** Starts a service that answers one method, such as `org.example.Face.Member`, with a GVariant such as `(true,)`. */
export async function serve(desk, address, { name, path, method, reply }) {
  const service = desk.spawn(appCommand("service", address, name, path, method, reply));
  await service.until("it had its name", () => service.stdout);
  return { [Symbol.asyncDispose]: async () => void (service.kill("SIGKILL"), await service.done), process: service };
}
