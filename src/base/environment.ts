/** Environment variables. `Deno.env` is one; so is a `Map`. */
export interface Environment {
  get(name: string): string | undefined;
}

/** Variables that a terminal or an editor sets for what a person starts in it. */
export const TERMINAL_MARKERS = [
  "ITERM_SESSION_ID",
  "TERM_SESSION_ID",
  "TMUX",
  "CLAUDE_CODE_ENTRYPOINT",
  "TERM_PROGRAM",
  "STY",
  "ZELLIJ",
  "KITTY_WINDOW_ID",
  "WEZTERM_PANE",
  "VTE_VERSION",
  "KONSOLE_VERSION",
  "VSCODE_PID",
];
