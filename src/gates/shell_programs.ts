// Finds where in a shell script a program may be started, so that `flock a.lock xdotool key a` is gated and
// `grep "xdotool key" notes` is not.
//
// Any program may be a wrapper, so every word counts as a possible start, unless it follows one of the kinds of word
// below. This reads the forms that agents write; it is no defence against a command that hides what it runs.
import { parseShell, type SimpleCommand } from "./shell_syntax.ts";

/** One simple command. */
export interface CommandLine {
  /** Its words with spaces between them, then its input on a new line. */
  text: string;
  /** Where in `text` a program's name may begin. */
  starts: number[];
  /** What the script has assigned by then. */
  variables: Variables;
}

interface Variables {
  get(name: string): string | undefined;
}

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** The words after these are text, patterns, or the names of files and packages. */
const RUNS_NOTHING = words(`echo printf cat tee head tail less man info help which whereis type file stat ls cp mv rm ln
  mkdir touch chmod cd grep egrep fgrep rg ag sed awk jq diff git gh pgrep pkill killall open xdg-open for case alias
  apt apt-get apt-cache dpkg dnf yum pacman apk zypper brew port nix-env install uninstall`);
/** What follows these runs on another machine or display. */
const RUNS_ELSEWHERE = words("ssh docker podman kubectl xvfb-run");
/** It adds words that the script does not show. */
const ADDS_ARGUMENTS = words("xargs parallel");
const SHELL = /^((ba|z|da|k|fi)?sh|eval)$/;
/** An option whose value is prose. */
const MESSAGE = /^(-m|--(message|body|title|text|reason|prompt))(=|$)/;
const ASSIGNMENT = /^(\w+)\+?=([^]*)/;
const VARIABLE = /^\$(?:(\w+)|\{(\w+)(?:\[[@*]\])?\})$/;
/** Variables that say which display or browser a command is for. */
const WATCHED = ["DISPLAY", "AGENT_BROWSER_SESSION", "PLAYWRIGHT_CLI_SESSION"];
const MAX_DEPTH = 4;

/** `isProgram` tells `timeout 5 xdotool key a` from `fix the xdotool key bug`, where either could be in quotes. */
export function commandLines(script: string, isProgram: (name: string) => boolean): CommandLine[] {
  const lines: CommandLine[] = [];

  function readScript(text: string, inherited: Variables, depth: number, mayBeProse: boolean): void {
    if (depth > MAX_DEPTH) return;
    const assigned = new Map<string, string>();
    const variables = { get: (name: string) => assigned.get(name) ?? inherited.get(name) };
    for (const command of parseShell(text)) {
      const { starts, scripts, own, ...line } = readCommand(command, variables);
      if (starts.length === 0 || command.words[0] === "export") {
        own.forEach((value, name) => assigned.set(name, command.isInSubshell && WATCHED.includes(name) ? "" : value));
      }
      const inForce = frozen(own, variables);
      const isProse = mayBeProse && starts.length > 1 && !isProgram(command.words.find((word) => !word.includes("="))!);
      lines.push({ ...line, starts: isProse ? starts.slice(0, 1) : starts, variables: inForce });
      for (const inner of scripts) readScript(inner.text, inForce, depth + 1, !inner.isCertain);
    }
  }

  readScript(script, new Map(), 0, false);
  return lines;
}

/** The watched variables as they are now, rather than when the script ends. */
function frozen(own: Map<string, string>, variables: Variables): Variables {
  const values = WATCHED.map((name) => own.get(name) ?? variables.get(name));
  return { get: (name) => WATCHED.includes(name) ? values[WATCHED.indexOf(name)] : variables.get(name) };
}

interface Reading {
  text: string;
  starts: number[];
  /** Arguments and input that may be scripts in their turn. */
  scripts: { text: string; isCertain: boolean }[];
  own: Map<string, string>;
}

function readCommand({ words: written, input, inputFiles, feeder }: SimpleCommand, variables: Variables): Reading {
  const expanded = written.flatMap((word) => {
    const [, name, braced] = VARIABLE.exec(word) ?? [];
    return variables.get(name ?? braced)?.split(" ", 100) ?? word;
  });
  const reading: Reading = { text: "", starts: [], scripts: [], own: new Map() };
  let [isInert, isInShell, addsArguments, offset] = [false, false, false, 0];

  for (const [at, word] of expanded.entries()) {
    const [start, previous = "", next = ""] = [offset, expanded[at - 1], expanded[at + 1]];
    offset += word.length + 1;
    // `find test -exec` runs what follows, whatever the folder is called.
    if (word.startsWith("-exec")) isInert = false;
    if (isInert || MESSAGE.test(word) || /^-[-\w]+$/.exec(previous)?.[0].match(MESSAGE)) continue;
    const [, variable, value] = ASSIGNMENT.exec(word) ?? [];
    if (variable) {
      reading.own.set(variable, value);
      continue;
    }
    const name = word.slice(word.lastIndexOf("/") + 1);
    if (/\s/.test(word)) reading.scripts.push({ text: word.replace(/^--[\w-]+=/, ""), isCertain: isInShell });
    if (/\s/.test(name)) continue;
    reading.starts.push(start + word.length - name.length);
    // `npx @playwright/cli`
    if (word.startsWith("@")) reading.starts.push(start);

    isInShell ||= SHELL.test(name);
    addsArguments ||= ADDS_ARGUMENTS.has(name);
    // After an option it may be a value, as in `sudo -u git`.
    const isSurelyProgram = reading.starts.length === 1 || (name === word && !/^-(?!-$|exec)/.test(previous));
    isInert = isSurelyProgram && (RUNS_NOTHING.has(name) || RUNS_ELSEWHERE.has(name)) ||
      (name === "command" && /^-v$/i.test(next)) ||
      // Gating `hotdesk run -- xdotool` lets the run join its agent's turn rather than queue behind it.
      (name === "hotdesk" && isSurelyProgram && next !== "run" && next !== "instance");
  }

  const piped = feeder ? `${feeder.words.slice(1).join(" ")}\n${feeder.input}` : "";
  const fed = `${input}${piped}`.trim();
  if (isInShell && fed) reading.scripts.push({ text: fed, isCertain: true });
  const shown = [...expanded, ...inputFiles, ...addsArguments ? ["$@"] : []].join(" ");
  return { ...reading, text: fed ? `${shown}\n${fed}` : shown };
}
