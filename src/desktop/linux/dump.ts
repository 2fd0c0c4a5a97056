import type { Accessible } from "./atspi/accessible.ts";
import { STATE, type State } from "./atspi/vocabulary.ts";

export interface DumpedNode {
  role: string;
  name: string;
  states: string[];
  children: DumpedNode[];
}

/** A tree for a bug report. What is inside a field is its value, so that is left out. */
export async function dumpTree(node: Accessible): Promise<DumpedNode> {
  const [role, name, states] = await Promise.all([node.roleName(), node.name(), node.states()]);
  // LibreOffice calls a whole dialog editable.
  const isField = states.has("editable") && role !== "dialog" ||
    ["entry", "password text", "spin button"].includes(role);
  return {
    role,
    // Firefox names a label after all that it contains, fields included.
    name: role === "label" && node.peer.toolkit === "Gecko" ? "" : name,
    states: (Object.keys(STATE) as State[]).filter((state) => states.has(state)),
    children: isField ? [] : await Promise.all((await node.children()).map(dumpTree)),
  };
}
