// Importing this file installs the pinned apps, once.
import { ROOT } from "../support/hotdesk.ts";
import { installFromConda, installFromNpm } from "../support/installing.ts";

const FOLDER = `${ROOT}/.tools/apps`;

await installFromNpm(FOLDER, {
  "@shoelace-style/shoelace": "2.20.1",
  "antd": "6.7.4",
  "dayjs": "1.11.23",
  "monaco-editor": "0.58.0",
  "node-red": "4.1.18",
  "quill": "2.0.3",
  "react": "18.3.1",
  "react-dom": "18.3.1",
  "tiddlywiki": "5.4.1",
  "todomvc": "0.1.1",
});
export const MODULES = `${FOLDER}/node_modules`;
export const BIN = await installFromConda(`${FOLDER}/conda`, "gitea=1.25.5", "jupyterlab=4.6.4");
