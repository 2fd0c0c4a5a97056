// Importing this file installs a current GTK 4, once.
import { appCommand } from "../support/desktop.ts";
import { ROOT } from "../support/hotdesk.ts";
import { installFromConda } from "../support/installing.ts";

const BIN = await installFromConda(`${ROOT}/.tools/apps/gtk`, "gtk4=4.22", "pygobject");

/** The command that starts one of tests/apps with it. */
export const newGtkCommand = (name) => [`${BIN}/python`, ...appCommand(name).slice(1)];
