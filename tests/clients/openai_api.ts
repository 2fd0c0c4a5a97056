import { textOf } from "./scripted_model.ts";

/** OpenAI's chat completions API. */
export const OPENAI_API = { path: "/v1/chat/completions", lastResult, stream };

function lastResult({ messages }) {
  const result = messages.findLast(({ role }) => role === "tool");
  return result && { text: textOf(result.content) };
}

function stream({ model }, call) {
  const id = crypto.randomUUID().replaceAll("-", "");
  const invocation = call && { name: call[0], arguments: JSON.stringify(call[1] ?? {}) };
  const message = call
    ? { tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: invocation }] }
    : { content: "Done." };
  const chunks = [
    { delta: { role: "assistant", ...message }, finish_reason: null },
    { delta: {}, finish_reason: call ? "tool_calls" : "stop" },
  ].map((choice) => JSON.stringify({ id, object: "chat.completion.chunk", model, choices: [{ index: 0, ...choice }] }));
  return [...chunks, "[DONE]"].map((data) => `data: ${data}\n\n`).join("");
}
