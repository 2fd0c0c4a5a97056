import { poll } from "../base/waiting.ts";

export const PAGE_TITLE = "hotdesk self-test";
export const PAGE_PASSWORD = "self-test-secret";

/** How long a report may trail the action that caused it. */
const REPORT_TIMEOUT_MS = 10_000;

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>${PAGE_TITLE}</title>
<h1>${PAGE_TITLE}</h1>
<p>This window closes by itself. Please leave the keyboard and mouse alone until it does.</p>
<p><label>Visitor <input id="visitor"></label>
<p><label>Passphrase <input id="passphrase" type="password" value="${PAGE_PASSWORD}"></label>
<p><label>Desk <select id="desk"><option>Aisle<option>Window</select></label>
<p><button id="book">Book it</button>
<p id="outcome"></p>
<script>
  const report = (event, value) => fetch("/report", { method: "POST", body: event + " " + value });
  visitor.oninput = () => report("typed", visitor.value);
  desk.onchange = () => report("selected", desk.value);
  book.onclick = () => {
    outcome.textContent = "Desk booked";
    report("clicked", book.id);
  };
  onkeydown = (event) => report("key", event.key);
  onload = () => report("loaded", location.pathname);
</script>`;

/** A form on loopback that tells its server what happens to it. */
export interface TestPage extends AsyncDisposable {
  url: string;
  /** Throws unless the page sends this report, such as `typed Ada`. */
  expect(report: string): Promise<void>;
}

export function serveTestPage(signal: AbortSignal): TestPage {
  const reports: string[] = [];
  let url = "";
  const onListen = ({ port }: Deno.NetAddr): void => void (url = `http://127.0.0.1:${port}/`);
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen }, async (request) => {
    if (request.method === "POST") reports.push(await request.text());
    // A connection that the browser keeps open would hold up the shutdown.
    const headers = { "content-type": "text/html", connection: "close" };
    return new Response(request.method === "POST" ? "" : PAGE, { headers });
  });
  return {
    url,
    async expect(report: string): Promise<void> {
      if (await poll(() => reports.includes(report), { timeoutMs: REPORT_TIMEOUT_MS, op: { signal } })) return;
      throw new Error(`the page did not report "${report}"; it reported ${JSON.stringify(reports.slice(-3))}`);
    },
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
