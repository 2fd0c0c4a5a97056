import { baseName } from "../base/files.ts";
import type { Window } from "./screen.ts";

/** Whether the title holds the name of the file or folder, whole: `notes.txt` is not in `old-notes.txt - Editor`. */
export function namesDocument({ title }: Window, path: string = ""): boolean {
  const name = baseName(path.replace(/\/+$/, "")).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return name !== "" && new RegExp(`(^|[\\s/*"“(\\[])${name}($|[\\s*"”)\\]])`).test(title);
}
