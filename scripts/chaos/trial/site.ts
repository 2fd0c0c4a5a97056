// The pages. Every one has the same form, so an action that goes to the wrong window works there, and is reported.
import type { Fact } from "./observer.ts";

export const PLANS = ["Team", "Company", "School"];

/** The person's pages start with this, and agents' with anything else. */
export const PERSONS = "person";

export const NEW_TAB = "new-tab";

const page = (name: string): string =>
  `<!doctype html><title>${name}</title>
<script>
  const isPersons = ${name.startsWith(PERSONS)};
  function report(control, value = "", more) {
    const body = JSON.stringify({ window: "${name}", control, value: String(value), at: Date.now(), ...more });
    const post = () => fetch("/", { method: "POST", body, keepalive: true }).catch(() => setTimeout(post, 100));
    if (isPersons) return post();
    // It waits for the answer, so that a page which is killed has shown nothing that it did not report.
    const request = new XMLHttpRequest();
    request.open("POST", "/", false);
    request.send(body);
  }
  let said = 0;
  const say = (text) => outcome.textContent = text + " again".repeat(said++);
  const age = (event) => performance.now() - event.timeStamp;
  const added = ({ inputType, data, target }) => inputType.startsWith("delete") ? "" : data ?? target.value;
  const askForPassword = () => fetch("/locked/${name}").then(() => (report("Cancel"), say("Refused")));
  addEventListener("keydown", (event) => {
    if (!event.ctrlKey && event.key.length === 1) report("key", event.key, { pressedAt: -age(event) + Date.now() });
  });
  if (isPersons) addEventListener("pagehide", () => report("unload"));
  // As a sign-in window does, so that those which no agent may close do not pile up.
  if (opener) setTimeout(close, 45000);
  report("load");
  // Chromium drops the keys for a page that it has yet to draw.
  if (isPersons) requestAnimationFrame(() => requestAnimationFrame(() => report("drawn")));
</script>
<textarea aria-label="Notes" autofocus></textarea>
<label>Code <input autocomplete="off" oninput="report('Code', value, { added: added(event) })"></label>
<!-- A key is judged as a key. If it could also pick an option, that would pass for an agent's action. -->
<label>Plan <select onchange="report('Plan', value)" onkeypress="return false">
<option>Free<option>${PLANS.join("<option>")}</select></label>
<label><input type="checkbox" onclick="report('I agree')"> I agree</label>
<p><button onclick="report('Join'); say('Thanks')">Join</button>
<button onclick="report('Save'); say('Saved')">Save</button>
<button onclick="report('Delete'); confirm('Really?') && report('OK'); say('Asked')">Delete</button>
<button onclick="report('Export'); say('Working'); setTimeout(askForPassword, 1500)">Export</button>
<button onclick="report('Sign in'); window.open('/${name}-pop-up', '', 'width=500,height=300')">Sign in</button>
<p id="outcome">Please fill this in`;

/** The trial's browser takes `localhost` for the site's port, so that the person's addresses have no digits. */
export const urlOf = (name: string): string => `http://localhost/${name}`;

export interface Site extends AsyncDisposable {
  port: number;
}

export function serveSite(note: (fact: Fact) => void): Site {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method === "POST") {
      await request.json().then((receipt) => note({ is: "received", ...receipt }), () => "its browser was killed");
      return new Response(null, { status: 204 });
    }
    const name = new URL(request.url).pathname.slice(1);
    if (name.startsWith("locked/")) {
      return new Response(null, { status: 401, headers: { "www-authenticate": `Basic realm="${name}"` } });
    }
    const headers = { "content-type": "text/html", "cache-control": "no-store" };
    if (name === NEW_TAB) return new Response("<title>New Tab</title>", { headers });
    if (!/^[\w-]+$/.test(name)) return new Response(null, { status: 404 });
    return new Response(page(name), { headers });
  });
  return {
    port: server.addr.port,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
