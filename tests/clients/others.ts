// The real opencode, Copilot CLI and Qwen Code: `deno task test:clients`. Add `--filter qwen` to try only one.
import { COPILOT } from "./copilot_cli.ts";
import { OPENCODE } from "./opencode.ts";
import { QWEN } from "./qwen_code.ts";
import { testClient } from "./suite.ts";

for (const client of [OPENCODE, COPILOT, QWEN]) testClient(client);
