import type { Field } from "../commands/fields.ts";

const flag = (key: string, type: Field["type"], description: string): Field => (
  { key, label: `--${key}`, given: "flag", type, required: false, description }
);

/** The flags that every command takes. */
export const COMMON_FIELDS: Field[] = [
  flag("owner", "text", "Who holds the turn or lease; by default HOTDESK_OWNER, the agent, or the login session"),
  flag("json", "boolean", "Print one JSON object"),
  flag("help", "boolean", "Show this help"),
];
