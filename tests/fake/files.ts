export const HOME = "/desk";

/**
 * Stand-ins for Deno's file functions, which keep the files under HOME in memory. `lock(path)` stands for the wait for
 * a kernel lock. `onRead(path, text)` gives what a reader gets, and `onAppend(path, text)` hears what is added to a
 * file.
 */
export function memoryFiles({ lock, now, onRead = (_path, text) => text, onAppend = () => {} }) {
  const root = { entries: new Map() };
  const find = (path) => path.split("/").slice(1).reduce((node, name) => node?.entries?.get(name), root);
  const split = (path) => [must(path.slice(0, path.lastIndexOf("/"))), path.slice(path.lastIndexOf("/") + 1)];
  function must(path) {
    const node = find(path);
    if (!node) throw new Deno.errors.NotFound(path);
    return node;
  }
  function take(path) {
    const [node, [folder, name]] = [must(path), split(path)];
    folder.entries.delete(name);
    return node;
  }
  const put = (path, node, [folder, name] = split(path)) => folder.entries.set(name, node);

  const calls = {
    mkdirSync: (path) =>
      void path.split("/").slice(1).reduce((node, name) => {
        if (!node.entries.has(name)) node.entries.set(name, { entries: new Map() });
        return node.entries.get(name);
      }, root),
    readTextFileSync: (path) => onRead(path, must(path).text),
    writeTextFileSync(path, text, { append, createNew } = {}) {
      if (createNew && find(path)) throw new Deno.errors.AlreadyExists(path);
      put(path, { text: append ? (find(path)?.text ?? "") + text : text, mtime: new Date(now()) });
      if (append) onAppend(path, text);
    },
    renameSync: (from, to) => void put(to, take(from)),
    removeSync: (path) => void take(path),
    readDirSync: (path) => Array.from(must(path).entries.keys(), (name) => ({ name })),
    statSync: (path) => ({ size: must(path).text?.length ?? 0, mtime: must(path).mtime }),
    // Only locks and the runbook are opened, and nothing here reads the runbook.
    openSync: (path) => ({
      ...{ tryLockSync: () => false, lock: () => lock(path), close() {}, [Symbol.dispose]() {} },
      ...{ statSync: () => ({ size: 0 }), writeSync: (bytes) => bytes.length },
    }),
  };
  return Object.fromEntries(
    Object.entries(calls).map(([name, inMemory]) => {
      const real = Deno[name];
      return [name, (path, ...rest) => (String(path).startsWith(HOME) ? inMemory : real)(path, ...rest)];
    }),
  );
}
