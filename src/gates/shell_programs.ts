// Finds where in a shell script a program may be started, so that `flock a.lock xdotool key a` is gated and
// `grep "xdotool key" notes` is not.
//
// Any program may be a wrapper, so every word counts as a possible start, unless it follows one of the kinds of word
// below. This reads the forms that agents write; it is no defence against a command that hides what it runs.
import { baseName } from "../base/files.ts";
import { parseShell, type Shell, type SimpleCommand } from "./shell_syntax.ts";

/** One simple command. */
export interface CommandLine {
  /** Its words with spaces between them, then a space, a tab and its input. */
  text: string;
  /** Where in `text` a program's name may begin. */
  starts: number[];
  /** What the script has assigned by then. */
  variables: Variables;
  /** The shell that was given the script runs it, rather than a subshell or another program. */
  isOutermost: boolean;
}

interface Variables {
  get(name: string): string | undefined;
}

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** The words after these are text, patterns, or the names of files and packages. */
const RUNS_NOTHING = words(`echo printf cat tee head tail less man info help which whereis type file stat ls tree du wc
  cp mv rm ln mkdir touch chmod cd find grep egrep fgrep rg ag sed awk jq diff git gh pgrep pkill killall open xdg-open
  for case alias test [ [[ apt apt-get apt-cache dpkg dnf yum pacman apk zypper brew port nix-env
  install uninstall i add remove`);
/** What follows these runs on another machine or display. */
const RUNS_ELSEWHERE = words("ssh docker podman kubectl xvfb-run");
/** It adds words that the script does not show. */
const ADDS_ARGUMENTS = words("xargs parallel");
const KEYWORDS = words("{ ! if then elif else while until do");
const DECLARES = words("export local declare readonly");
const SHELL = /^((ba|z|da|k|fi)?sh|eval)$/;
/** An option whose value is prose or a name. */
const TAKES_TEXT = /^--(message|body|title|text|reason|prompt|group|owner|filter)$/;
/** After a command's first word, `tests/peekaboo` is a folder. */
const PROGRAM_PATH = /^([^/]*$|\.{0,2}\/|[@~$])|bin\//;
const ASSIGNMENT = /^(\w+)\+?=([^]*)/;
const VARIABLE = /^\$(?:(\w+)|\{(\w+)(?:\[[@*]\])?\})$/;
/** Variables that say which display or browser a command is for. */
const WATCHED = ["DISPLAY", "AGENT_BROWSER_SESSION", "AGENT_BROWSER_HEADED", "PLAYWRIGHT_CLI_SESSION"];
const MAX_DEPTH = 4;

/**
 * Every simple command in the script, and in the scripts that it passes to other programs, as in `sh -c "…"`.
 *
 * A quoted argument may be a script or prose. `isProgram` tells `timeout 5 xdotool key a` from `fix the xdotool key
 * bug` by whether its first word is an installed program. In prose, only that first word can start a command.
 */
export function commandLines(script: string, isProgram: (name: string) => boolean): CommandLine[] {
  const lines: CommandLine[] = [];

  function readScript(text: string, inherited: Variables, depth: number, mayBeProse: boolean): void {
    if (depth > MAX_DEPTH) return;
    const assigned = new Map<Shell, Map<string, string>>();
    const lookUp = (name: string, shell?: Shell): string | undefined =>
      shell ? assigned.get(shell)?.get(name) ?? lookUp(name, shell.parent) : inherited.get(name);

    for (const command of parseShell(text)) {
      const { shell } = command;
      const isConditional = command.isConditional || /^(then|else|do)$/.test(command.words[0]);
      const variables = { get: (name: string) => lookUp(name, shell) };
      const { text, program, starts, scripts, own } = readCommand(command, variables);
      if (!program || DECLARES.has(program)) {
        if (!assigned.has(shell)) assigned.set(shell, new Map());
        // After `[ -z "$DISPLAY" ] && export DISPLAY=:99`, the display is not known.
        own.forEach((value, name) => assigned.get(shell)!.set(name, isConditional && name === "DISPLAY" ? "" : value));
      }
      const inForce = snapshotOf(own, variables);
      const isProse = mayBeProse && starts.length > 1 && !isProgram(program!);
      const isOutermost = depth === 0 && !shell.parent;
      lines.push({ text, starts: isProse ? starts.slice(0, 1) : starts, variables: inForce, isOutermost });
      for (const inner of scripts) readScript(inner.text, inForce, depth + 1, !inner.isCertain);
    }
  }

  readScript(script, new Map(), 0, false);
  return lines;
}

/** The watched variables as they are now, rather than when the script ends. */
function snapshotOf(own: Map<string, string>, variables: Variables): Variables {
  const values = WATCHED.map((name) => own.get(name) ?? variables.get(name));
  return { get: (name) => WATCHED.includes(name) ? values[WATCHED.indexOf(name)] : variables.get(name) };
}

interface Reading {
  text: string;
  /** Its first word that is no keyword or assignment. */
  program?: string;
  starts: number[];
  /** Arguments and input that may be scripts in their turn. */
  scripts: { text: string; isCertain: boolean }[];
  own: Map<string, string>;
}

/** Whether the words after this one are data, rather than a command that it runs here. */
function takesData(name: string, next: string): boolean {
  // Gating `hotdesk run -- xdotool` lets the run join its agent's turn rather than queue behind it.
  if (name === "hotdesk") return next !== "run" && next !== "instance";
  return name === "command" ? /^-v$/i.test(next) : RUNS_NOTHING.has(name) || RUNS_ELSEWHERE.has(name);
}

/**
 * Finds the words of one command at which a program may start. In `timeout 5 xdotool key a`, every word may, since any
 * program may run its arguments. In `grep xdotool notes` only the first does, because `grep` is known to take data. An
 * argument with spaces in it is set aside in `scripts`, to be read in its turn.
 */
function readCommand({ words: written, input, inputFiles, feeder }: SimpleCommand, variables: Variables): Reading {
  const expanded = written.flatMap((word) => {
    const [, name, braced] = VARIABLE.exec(word) ?? [];
    return variables.get(name ?? braced ?? "")?.split(" ", 100) ?? word;
  });
  const reading: Reading = { text: "", starts: [], scripts: [], own: new Map() };
  let [isData, isInShell, addsArguments, offset] = [false, false, false, 0];

  for (const [at, word] of expanded.entries()) {
    const [start, previous = "", next = ""] = [offset, expanded[at - 1], expanded[at + 1]];
    offset += word.length + 1;
    if (word === "-exec" || word === "-execdir") isData = false;
    const isMessage = previous === "-m" && /\s/.test(word);
    if (isData || isMessage || TAKES_TEXT.test(word.split("=", 1)[0]) || TAKES_TEXT.test(previous)) continue;
    const isFirst = !reading.program;
    if (isFirst && KEYWORDS.has(word)) continue;
    const [, variable, value] = ASSIGNMENT.exec(word) ?? [];
    // `sh -c 'A=b xdotool key a'` only looks like an assignment.
    if (/\s/.test(word) && !(variable && (isFirst || DECLARES.has(reading.program!)))) {
      reading.scripts.push({ text: word.replace(/^--[\w-]+=/, ""), isCertain: isInShell });
    }
    if (variable) {
      reading.own.set(variable, value);
      continue;
    }
    reading.program ??= word;
    const name = baseName(word);
    if (/\s/.test(name) || !(isFirst || PROGRAM_PATH.test(word))) continue;
    reading.starts.push(start + word.length - name.length);
    // `npx @playwright/cli`
    if (word.startsWith("@")) reading.starts.push(start);

    isInShell ||= SHELL.test(name);
    addsArguments ||= ADDS_ARGUMENTS.has(name);
    // `flock /tmp/git xdotool` and `sudo -u git xdotool` do not run git.
    isData = (isFirst || (name === word && !/^(-[uI]|--user)$/.test(previous))) && takesData(name, next);
  }

  const piped = feeder ? `${feeder.words.slice(1).join(" ")}\n${feeder.input}` : "";
  const fed = `${input}${piped}`.trim();
  if (isInShell && fed) reading.scripts.push({ text: fed, isCertain: true });
  const shown = [...expanded, ...inputFiles, ...addsArguments ? ["$@"] : []].join(" ");
  return { ...reading, text: fed ? `${shown} \t${fed}` : shown };
}
