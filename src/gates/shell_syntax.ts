// Splits a shell script into its simple commands, those inside substitutions included. It reads each character once.

export interface SimpleCommand {
  /** Without their quoting. A variable stays as it was written, and a substitution's output, unless plain to see, is `$_`. */
  words: string[];
  /** Its here-documents and here-strings. */
  input: string;
  /** The files that it reads as its input. */
  inputFiles: string[];
  /** The command that is piped into it. */
  feeder?: SimpleCommand;
  shell: Shell;
  /** It follows `||`, or a test and `&&`. */
  isConditional: boolean;
}

/** A shell or subshell. A variable that is assigned in one ends with it. */
export interface Shell {
  parent?: Shell;
}

interface HereDocument {
  marker: string;
  /** Its marker is not quoted, so substitutions in it are run. */
  expands: boolean;
  command: SimpleCommand;
}

/** Deeper than this, a substitution or subshell is read as part of what is around it. */
const MAX_DEPTH = 50;
const BLANK = /(?:[ \t]|\\\n)+|#[^\n]*/y;
const REDIRECTION = /\d*(<<<|<<-?|<[&>]|<(?!\()|&?>[>&|]?(?!\())[ \t]*/y;
const SEPARATOR = /\|\||&&|\|&?|[;&()\n]/y;
const PLAIN = /[^ \t\n;&|()<>`"'\\$]+/y;
const PLAIN_IN_QUOTES = /[^`"\\$]+/y;
const SINGLE_QUOTED = /'([^']*)'?/y;
const ANSI_QUOTED = /\$'((?:[^'\\]|\\[^])*)'?/y;
const BACKQUOTED = /`((?:[^`\\]|\\[^])*)`?/y;
const LINE = /([^\n]*)\n?/y;

export function parseShell(script: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  new Scanner(script, commands, 0, {}).readList();
  return commands.filter(({ words }) => words.length > 0);
}

class Scanner {
  #at = 0;
  /** Their bodies begin after the next line break. */
  #documents: HereDocument[] = [];

  constructor(
    private readonly text: string,
    private readonly commands: SimpleCommand[],
    private depth: number,
    private shell: Shell,
  ) {}

  /** Reads commands up to the end, or inside a substitution up to its closing bracket. */
  readList(isSubstitution: boolean = false): void {
    let command = this.#begin();
    let [brackets, cases] = [0, 0];
    // Inside `(( ))`, `<<` is a shift. This is how many brackets were open before it.
    let arithmeticFrom = isSubstitution && this.text[this.#at] === "(" ? 0 : Infinity;
    while (this.#at < this.text.length) {
      if (this.#take(BLANK)) continue;
      const operator = this.#take(REDIRECTION)?.[1];
      if (operator) {
        if (brackets <= arithmeticFrom) this.#redirect(command, operator);
        continue;
      }
      const separator = this.#take(SEPARATOR)?.[0];
      if (!separator) {
        const word = this.#word();
        command.words.push(word);
        if (word === "in" && command.words.at(-3) === "case") cases++;
        if (word === "esac" && command.words.length === 1) cases--;
        continue;
      }
      if (separator === "\n") this.#readDocuments();
      if (separator === "(" && this.text[this.#at] === "(") arithmeticFrom = Math.min(arithmeticFrom, brackets);
      if (separator === "(" && ++brackets < MAX_DEPTH) this.shell = { parent: this.shell };
      // With none open, a bracket inside `case` only ends a pattern.
      if (separator === ")" && brackets === 0 && cases <= 0 && isSubstitution) return;
      if (separator === ")" && brackets > 0 && brackets-- < MAX_DEPTH) this.shell = this.shell.parent!;
      if (separator === ")" && brackets <= arithmeticFrom) arithmeticFrom = Infinity;
      const isConditional = separator === "||" || (separator === "&&" && /^(\[\[?|test)$/.test(command.words[0]));
      const awaitsCommand = separator === "\n" && command.words.length === 0;
      command = this.#begin(/^\|&?$/.test(separator) ? command : awaitsCommand ? command.feeder : undefined);
      command.isConditional = isConditional;
    }
  }

  #begin(feeder?: SimpleCommand): SimpleCommand {
    const command: SimpleCommand = {
      words: [],
      input: "",
      inputFiles: [],
      feeder,
      shell: this.shell,
      isConditional: false,
    };
    this.commands.push(command);
    return command;
  }

  #take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  #redirect(command: SimpleCommand, operator: string): void {
    const start = this.#at;
    const target = this.#word();
    if (operator === "<") command.inputFiles.push(target);
    else if (operator === "<<<") command.input += `${target}\n`;
    else if (operator.startsWith("<<")) {
      this.#documents.push({ marker: target, expands: !/['"\\]/.test(this.text.slice(start, this.#at)), command });
    }
  }

  #readDocuments(): void {
    for (const { marker, expands, command } of this.#documents.splice(0)) {
      let body = "";
      for (let line; this.#at < this.text.length && (line = this.#take(LINE)![1]).replace(/^\t+/, "") !== marker;) {
        body += `${line}\n`;
      }
      command.input += expands && this.depth < MAX_DEPTH ? this.#inner(body).#quoted("") : body;
    }
  }

  #inner(text: string): Scanner {
    return new Scanner(text, this.commands, this.depth + 1, { parent: this.shell });
  }

  #word(): string {
    let word = "";
    while (this.#at < this.text.length) {
      const [first, second] = [this.text[this.#at], this.text[this.#at + 1]];
      if (first === "'") word += this.#take(SINGLE_QUOTED)![1];
      else if (first === "$" && second === "'") word += this.#take(ANSI_QUOTED)![1].replaceAll("\\n", "\n");
      else if (first === '"') word += (this.#at++, this.#quoted('"'));
      else if (first === "\\") word += (this.#at += 2, second === "\n" ? "" : second ?? "");
      else if (first === "(" && word.length < 200 && /^\w+\+?=$/.test(word)) word += this.#array();
      else {
        const piece = this.#substitution(/^[$<>]$/.test(first)) ?? this.#take(PLAIN)?.[0];
        if (piece === undefined && first !== "$") break;
        word += piece ?? this.text[this.#at++];
      }
    }
    return word;
  }

  /** The items of `name=(a b)`, which are data. */
  #array(): string {
    const items: string[] = [];
    for (this.#at++; this.#at < this.text.length && this.text[this.#at] !== ")";) {
      if (this.#take(BLANK)) continue;
      const start = this.#at;
      const item = this.#word();
      if (this.#at > start) items.push(item);
      else this.#at++;
    }
    this.#at++;
    return items.join(" ");
  }

  /** Text in which only `$`, a backquote and a backslash mean anything, up to `closer`. */
  #quoted(closer: string): string {
    let text = "";
    while (this.#at < this.text.length) {
      const [first, second = ""] = [this.text[this.#at], this.text[this.#at + 1]];
      if (first === closer) return (this.#at++, text);
      if (first === "\\" && /[$`"\\\n]/.test(second)) text += (this.#at += 2, second.trim());
      else text += this.#substitution(first === "$") ?? this.#take(PLAIN_IN_QUOTES)?.[0] ?? this.text[this.#at++];
    }
    return text;
  }

  /** Reads the commands of a substitution, if one begins here, and returns what stands for its output. */
  #substitution(mayBeBracketed: boolean): string | undefined {
    const count = this.commands.length;
    const backquoted = this.#take(BACKQUOTED)?.[1];
    if (backquoted !== undefined) this.#inner(backquoted.replace(/\\([$`\\])/g, "$1")).readList();
    else if (mayBeBracketed && this.text[this.#at + 1] === "(") {
      if (this.depth >= MAX_DEPTH) return this.text[this.#at++];
      const { depth, shell } = this;
      [this.#at, this.depth, this.shell] = [this.#at + 2, depth + 1, { parent: shell }];
      this.readList(true);
      [this.depth, this.shell] = [depth, shell];
    } else return undefined;
    const { words, input } = this.commands[count];
    if (words[0] === "cat" && input) return input;
    return words[0] === "which" || words[0] === "command" ? words.at(-1) : "$_";
  }
}
