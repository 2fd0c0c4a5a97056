/**
 * A model on loopback that speaks `api`, for `await using`. It plays `script`, an async generator that yields
 * `[tool, input]` and is sent back the tool's result as `{ text }`. When the script returns, the model says "Done."
 */
export function scriptedModel(api, script) {
  const steps = script();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (new URL(request.url).pathname !== api.path) return new Response("{}", { status: 404 });
    const body = await request.json();
    // A request without tools is the client's own errand, such as naming the session.
    const call = body.tools?.length ? await nextCall(body) : undefined;
    return new Response(api.stream(body, call), { headers: { "content-type": "text/event-stream" } });
  });
  const model = {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests: [],
    /** What the script threw. */
    error: undefined,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };

  async function nextCall(body) {
    model.requests.push(body);
    try {
      return (await steps.next(api.lastResult(body))).value;
    } catch (error) {
      model.error = error;
    }
  }

  return model;
}

/** Both APIs give a result as a string, or as a list of parts. */
export function textOf(content) {
  return [content].flat().map((part) => part.text ?? part).join("\n");
}
