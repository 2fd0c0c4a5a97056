import { textOf } from "./scripted_model.ts";

/** Anthropic's Messages API. Its results also say whether the tool `failed`. */
export const ANTHROPIC_API = { path: "/v1/messages", lastResult, stream };

function lastResult({ messages }) {
  const result = messages.flatMap(({ content }) => content).findLast(({ type }) => type === "tool_result");
  return result && { text: textOf(result.content), failed: !!result.is_error };
}

function stream({ model }, call) {
  const id = crypto.randomUUID().replaceAll("-", "");
  const [block, delta] = call
    ? [
      { type: "tool_use", id: `toolu_${id}`, name: call[0], input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call[1] ?? {}) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: "Done." }];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
