import { listFolder } from "../../base/files.ts";

/** Whether a sound card is capturing, by ALSA's status files. A Bluetooth headset is not a sound card. */
export function isRecording(alsaFolder: string): boolean {
  const within = (folder: string, name: RegExp): string[] =>
    listFolder(folder).filter((entry) => name.test(entry)).map((entry) => `${folder}/${entry}`);
  try {
    return within(alsaFolder, /^card\d+$/)
      .flatMap((card) => within(card, /^pcm\d+c$/))
      .flatMap((device) => within(device, /^sub\d+$/))
      .some((stream) => Deno.readTextFileSync(`${stream}/status`).includes("RUNNING"));
  } catch {
    return false; // Containers hide the folder, and cards are unplugged.
  }
}
