// How to get a new window from the apps whose desktop entries do not say, and keep it apart from the person's work.
import type { Environment } from "../../base/environment.ts";

export interface Quirk {
  options?: string[];
  variables?: Record<string, string>;
  /** A folder that only this copy uses. It is removed when the copy quits, but not after a crash: it may hold a draft. */
  scratch?: string;
  /**
   * The options start a copy of its own. That is best: its windows are surely the agent's, it has accessibility on,
   * and the next document that the person opens does not become a tab in it.
   */
  isAlone?: boolean;
  /** A running copy answers with a new window, and never with a tab or by showing an old one. */
  isSureToOpen?: boolean;
  /** Classes of its windows that its entry does not name. */
  classes?: string[];
}

export interface Circumstances {
  env: Environment;
  /** The command lines of the programs that have a window. */
  running: string[][];
  hasDocument: boolean;
}

export function quirkOf(program: string, { env, running, hasDocument }: Circumstances): Quirk | undefined {
  // LibreOffice's own packages add the version, as in `libreoffice7.6`.
  switch (program.replace(/[\d.]+$/, "")) {
    // 0.5.10 adds a tab to the running copy. A second copy takes the first one's unsaved work for the remains of a
    // crash, and offers to delete its backup. A document that is open is only shown.
    case "mousepad":
      return running.some((words) => /(^|\/)mousepad$/.test(words[0]) && !words.includes("--disable-server"))
        ? { options: ["--opening-mode=window"], isSureToOpen: !hasDocument }
        : { options: ["--disable-server"], isAlone: true };
    // 43.2 adds a tab. A copy of its own still loads the person's tabs and drafts from the data folder.
    case "gnome-text-editor": {
      const scratch = `${env.get("XDG_RUNTIME_DIR") || "/tmp"}/hotdesk-${crypto.randomUUID()}`;
      return { options: ["--standalone"], variables: { XDG_DATA_HOME: scratch }, scratch, isAlone: true };
    }
    // 1.3.5 adds a tab, and its "new-window" action gives a window that nothing tells from the person's.
    case "featherpad":
      return { options: ["--standalone"], isAlone: true };
    case "xfce4-terminal":
      return { options: ["--disable-server"], isAlone: true };
    // 4.18 cannot start a second copy.
    case "thunar":
      return { isSureToOpen: true };
    // 7.4 finds its running copy by the profile, not by the display, so a sandbox needs a profile of its own. A document
    // that is open is only shown.
    case "libreoffice": {
      const sandbox = env.get("HOTDESK_SANDBOX");
      const profile = sandbox ? [`-env:UserInstallation=file://${sandbox}/libreoffice`] : [];
      return { options: ["--nologo", ...profile], classes: ["soffice", "libreoffice"], isSureToOpen: !hasDocument };
    }
  }
}

/** Whether the app opens the next file in whichever of its windows had the focus last, as mousepad 0.5 does. */
export function opensInLastUsedWindow(app: string): boolean {
  return app === "mousepad";
}
