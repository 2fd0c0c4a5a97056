/** When the person's window comes back: when the turn ends, after each call, or not at all. */
export type Restore = "release" | "call" | "never";

/** How calls of one kind treat the person. */
export interface Policy {
  /** May use the cursor or keyboard: waits for quiet, and is refused while the screen is locked. */
  input: boolean;
  unattended: "allow" | "refuse";
  restore: Restore;
}

/** Maps tools and shell commands to a resource and a policy. */
export interface Gate extends Policy {
  resource: string;
  /** MCP server names. */
  servers: string[];
  /** Regular expressions for whole tool names. */
  tools: string[];
  /** Regular expressions, each matched from the name of every program that a shell call may start. */
  commands: string[];
  /** Its tools are browsers, which take turns only for what they share. Never so once the user has said how. */
  bySharing?: boolean;
}

/** Durations are in milliseconds. */
export interface Config {
  ttl: number;
  wait: number;
  /** Absent: the client's default. */
  callLimit?: number;
  turnLimit: number;
  humanQuiet: number;
  settle: number;
  leaseTtl: number;
  onCall: "refuse" | "allow";
  /** The app that `window open` uses. */
  browser?: string;
  /** A program and its arguments. */
  notify?: string[];
  gates: Record<string, Gate>;
}

export const FOREGROUND = "foreground";
/** Starts the resource of a browser tool's browser. */
export const BROWSER_PREFIX = "browser:";

/** A folder in the state folder, which the hook entries that `setup` writes look into. */
export const CALL_FLAGS = "calls";

export const DEFAULT_CALL_LIMIT_MS = 180_000;

export const DESKTOP_POLICY: Policy = { input: true, unattended: "refuse", restore: "release" };
export const BROWSER_POLICY: Policy = { input: false, unattended: "allow", restore: "call" };
export const BACKGROUND_POLICY: Policy = { input: false, unattended: "allow", restore: "never" };

/** xdotool chains its commands, so one that acts may follow any that read. A script file or a variable may be either. */
const XDOTOOL = String.raw`xdotool ((get|search|sleep)[^\n]{0,4000}? )?` +
  String.raw`((key|keyup|keydown|type|click|mouse\w+|window\w+|set_\w+|exec|behave\w*|selectwindow)(\s|$))` +
  String.raw`|xdotool (-(\s|$)|[$\{]|\S{0,400}[./]\w)`;

/** Each matches only the forms that act. */
const DESKTOP_COMMANDS = [
  XDOTOOL,
  String.raw`wmctrl ([^\n]{0,4000}? )?(-[a-z]*[acknors]|\$@)`,
  String.raw`(ydotool|wtype) (?!(help|--?h|--help|--version)$)`,
  String.raw`cliclick (?!(-[hv]|c?p(:\S*)?)$)`,
  String
    .raw`osascript( -[ls] \w+)* [^-\s]|osascript\s[^]{0,100000}?(\bactivate\b|System Events|\.(scpt|applescript)\b)`,
  String.raw`peekaboo(@\S+)?( -\S+){0,9} (?!-|help|list|image|see|permissions|config|tools|learn|mcp)`,
  "cua-driver call ",
];

export const DEFAULT_CONFIG: Config = {
  ttl: 30_000,
  wait: 300_000,
  turnLimit: 90_000,
  humanQuiet: 2000,
  settle: 200,
  leaseTtl: 600_000,
  onCall: "refuse",
  gates: {
    desktop: {
      ...DESKTOP_POLICY,
      resource: FOREGROUND,
      servers: [
        ...["macos-use", "mcp-server-macos-use", "computer-use", "peekaboo", "cua", "cua-driver", "cua-computer-use"],
        ...["cua_repl", "Control_your_Mac", "macos_automator", "applescript_execute"],
      ],
      tools: [],
      commands: DESKTOP_COMMANDS,
    },
    browser: {
      ...BROWSER_POLICY,
      resource: FOREGROUND,
      servers: ["playwright", "chrome-devtools", "claude-in-chrome", "browser-use", "node_repl", "browser_agent"],
      tools: [],
      commands: [
        String
          .raw`(playwright-cli|@playwright/cli|agent-browser|chrome-devtools)(@\S+)? (?!(--?[hv]|--help|--version|help|install|list|status)\b)`,
      ],
      bySharing: true,
    },
  },
};
