import * as z from "zod/mini";
import { about } from "../base/schema.ts";
import { shellQuote } from "../base/text.ts";
import { type CatalogEntry, type Command, defineCommand } from "../commands/command.ts";
import { type Field, fieldsOf } from "../commands/fields.ts";
import { COMMON_FIELDS } from "./common_fields.ts";

const SHELLS = ["bash", "zsh", "fish"] as const;
export type Shell = typeof SHELLS[number];

export function completionsCommand(loadCatalog: () => Promise<CatalogEntry[]>): Command<unknown> {
  return defineCommand({
    summary: "Print the script that completes hotdesk's commands in a shell",
    example: "hotdesk completions zsh",
    input: z.strictObject({ shell: about("The shell", z.enum(SHELLS)) }),
    positionals: ["shell"],
    reach: "reads",
    toleratesBadConfig: true,
    run: async ({ shell }) => ({ script: completionScript(shell, await loadCatalog()) }),
    render: ({ script }) => script,
  });
}

export function completionScript(shell: Shell, catalog: CatalogEntry[]): string {
  const commands = catalog.map(({ name, command }): Leaf => {
    const fields = [...fieldsOf(command), ...COMMON_FIELDS];
    return {
      name,
      summary: command.summary,
      flags: fields.filter(({ given }) => given === "flag"),
      words: fields.filter(({ given }) => given === "position"),
      wraps: !!command.rest,
    };
  });
  const menus = menusOf(commands);
  // The first pattern that matches wins, so `runbook add` goes before `runbook`.
  commands.sort((a, b) => b.name.length - a.name.length);
  return { bash, zsh, fish }[shell](menus, commands);
}

interface Leaf {
  name: string;
  summary: string;
  flags: Field[];
  words: Field[];
  /** Whether a command line follows `--`. */
  wraps: boolean;
}

/** What may follow the words typed so far (none, or `window`), as each word and its description. */
type Menus = [typed: string, choices: [word: string, description: string][]][];

function menusOf(commands: Leaf[]): Menus {
  const top = new Map<string, string>();
  const families = new Map<string, [string, string][]>();
  for (const { name, summary } of commands) {
    const [first, second] = name.split(" ");
    if (second) families.set(first, [...families.get(first) ?? [], [second, summary]]);
    else top.set(first, summary);
  }
  for (const [first, choices] of families) top.set(first, top.get(first) ?? choices.map(([word]) => word).join(", "));
  return [["", [...top]], ...families];
}

const isPath = ({ key, type }: Field): boolean => type === "text" && ["file", "plan", "dump"].includes(key);
const choicesOf = ({ choices = [] }: Field): string => choices.join(" ");
const takesValue = ({ type }: Field): boolean => type !== "boolean";

function bash(menus: Menus, commands: Leaf[]): string {
  const offer = (fields: Field[]): string =>
    fields.some(isPath) ? "offer=(-f)" : `offer=(-W "${fields.map(choicesOf).join(" ")}")`;
  const menuCases = menus.map(([typed, choices]) =>
    `    "${typed} ") offer=(-W "${choices.map(([word]) => word).join(" ")}") ;;`
  );
  const commandCases = commands.flatMap(({ name, flags, words, wraps }) => [
    ...wraps ? [`    "${name} "*"-- ") offer=(-c) ;;`, `    "${name} "*"-- "*) offer=(-f) ;;`] : [],
    ...flags.filter(takesValue).map((flag) => `    "${name} "*"${flag.label} ") ${offer([flag])} ;;`),
    `    "${name} "*) ${offer(words)} flags="${flags.map(({ label }) => label).join(" ")}" ;;`,
  ]);
  return `_hotdesk() {
  local current=\${COMP_WORDS[COMP_CWORD]} offer=(-W "") flags="" dash="" match
  [[ $current == -* ]] && dash=-
  case "\${COMP_WORDS[*]:1:COMP_CWORD-1} $dash" in
${[...menuCases, ...commandCases].join("\n")}
  esac
  [[ $flags && $dash ]] && offer=(-W "$flags")
  [[ \${offer[0]} == -f ]] && compopt -o filenames 2>/dev/null
  COMPREPLY=()
  while IFS= read -r match; do COMPREPLY+=("$match"); done < <(compgen "\${offer[@]}" -- "$current")
}
complete -F _hotdesk hotdesk`;
}

function zsh(menus: Menus, commands: Leaf[]): string {
  const escaped = (text: string): string => text.replace(/[\\[\]:]/g, "\\$&");
  const value = (field: Field): string =>
    `:${escaped(field.description)}:${isPath(field) ? "_files" : `(${choicesOf(field)})`}`;
  const menuCases = menus.map(([typed, choices]) =>
    `    "${typed} ") menu=(${choices.map((choice) => shellQuote(choice.join(":"))).join(" ")}) ;;`
  );
  const commandCases = commands.map(({ name, flags, words, wraps }) => {
    const specs = [
      ...flags.map((flag) =>
        `${flag.label}${takesValue(flag) ? "=" : ""}[${escaped(flag.description)}]${
          takesValue(flag) ? value(flag) : ""
        }`
      ),
      ...words.map((word) => (word.type === "list" ? "*" : "") + value(word)),
    ];
    return `    "${name} "*) depth=${name.split(" ").length} wraps=${+wraps} specs=(${
      specs.map(shellQuote).join(" ")
    }) ;;`;
  });
  return `#compdef hotdesk

_hotdesk() {
  local -a menu specs
  local -i depth wraps dashes=\${words[(i)--]}
  case "\${words[2,CURRENT-1]} \${(M)PREFIX#-}" in
${[...menuCases, ...commandCases].join("\n")}
    *) return 1 ;;
  esac
  if (( $#menu )); then
    _describe command menu
  elif (( wraps && dashes < CURRENT )); then
    shift dashes words && (( CURRENT -= dashes )) && _normal
  else
    shift depth words && (( CURRENT -= depth )) && _arguments -S $specs
  fi
}

# The file is either loaded from fpath, as the function's body, or sourced.
if [[ $funcstack[1] == _hotdesk ]]; then _hotdesk "$@"; else compdef _hotdesk hotdesk; fi`;
}

function fish(menus: Menus, commands: Leaf[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const when = (typed: string): string => `complete -c hotdesk -n "__hotdesk_typed '${typed}'"`;
  const value = (field: Field): string => isPath(field) ? "-F" : `-f -a '${choicesOf(field)}'`;
  const menuLines = menus.flatMap(([typed, choices]) =>
    choices.map(([word, description]) => `${when(typed)} -a ${word} -d ${quoted(description)}`)
  );
  const commandLines = commands.flatMap(({ name, flags, words, wraps }) => {
    const within = when(`${name}( .*)?`);
    return [
      ...flags.map((flag) =>
        `${within} -l ${flag.label.slice(2)}${takesValue(flag) ? ` -r ${value(flag)}` : ""} -d ${
          quoted(flag.description)
        }`
      ),
      ...words.filter((word) => word.choices || isPath(word)).map((word) => `${within} ${value(word)}`),
      ...wraps ? [`${when(`${name} (.* )?--( .*)?`)} -a '(__hotdesk_wrapped)'`] : [],
    ];
  });
  return `function __hotdesk_typed -a pattern
    set -l words (commandline -opc)
    string match -qr -- "^$pattern\\$" "$words[2..]"
end

function __hotdesk_wrapped
    set -l words (commandline -opc)
    set -e words[1..(contains -i -- -- $words)]
    complete -C (string join ' ' -- (string escape -- $words) (commandline -ct))
end

complete -c hotdesk -f
${[...menuLines, ...commandLines].join("\n")}`;
}
