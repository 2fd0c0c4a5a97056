import { until } from "./hotdesk.ts";
import { WINDOW_MANAGER } from "./window_manager.ts";

/** Works a test desktop's workspaces as a person does. They count from 0, whatever the window manager calls them. */
export function workspacesOf(desktop) {
  const byNumber = {
    current: async () => Number(await desktop.xdotool("get_desktop")),
    show: (workspace) => desktop.xdotool("set_desktop", workspace),
    send: (id, workspace) => desktop.xdotool("set_desktop_for_window", id.slice(1), workspace),
  };
  // i3 makes a workspace when it is named, and starts on "1".
  const byName = {
    current: async () => JSON.parse(await desktop.sh("i3-msg -t get_workspaces")).find((one) => one.focused).num - 1,
    show: (workspace) => desktop.sh(`i3-msg workspace ${workspace + 1}`),
    send: (id, workspace) => desktop.sh(`i3-msg '[id=${id.slice(1)}] move to workspace ${workspace + 1}'`),
  };
  const { current, show, send } = WINDOW_MANAGER === "i3" ? byName : byNumber;
  return {
    current,
    send,
    async show(workspace) {
      await show(workspace);
      await until(`workspace ${workspace} to show`, async () => await current() === workspace);
    },
  };
}
