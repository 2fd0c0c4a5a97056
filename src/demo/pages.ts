/** What one window has received, by its own account. */
export interface Received {
  keys: string;
  focusLosses: number;
  /** The city that its form was sent with. */
  submitted?: string;
}

export interface Pages extends AsyncDisposable {
  url(who: string): string;
  received(who: string): Received;
}

/** It posts all that it has received after each change. The posts are numbered, since one can overtake another. */
const PAGE = `<!doctype html>
<meta charset="utf-8">
<style>
  body { font: 20px sans-serif; margin: 0; color: #1f2937 }
  h1 { font-size: 24px; margin: 0; padding: 14px 20px; color: white; background: #475569 }
  p, form { margin: 16px 20px }
  input, textarea, button { font: inherit; padding: 6px 10px }
  textarea { width: 100%; box-sizing: border-box; resize: none; font-size: 26px }
  textarea:placeholder-shown:not(:focus) { border-color: transparent }
  output { display: block; min-height: 1.2em; margin-top: 12px; font-weight: bold; color: #15803d }
  .person h1 { background: #1d4ed8 }
  .person form, body:not(.person) #tally { display: none }
</style>
<h1></h1>
<form>
  <label>City <input name="city" size="10" autocomplete="off"></label> <button>Send</button>
  <output name="answer"></output>
</form>
<p><textarea aria-label="Keys" rows="3" placeholder="" spellcheck="false" autofocus></textarea>
<p><output id="tally"></output>
<script>
  const who = document.body.className = location.pathname.slice(1);
  document.title = "hotdesk demo: " + who;
  document.querySelector("h1").textContent = who === "person" ? "The person's window" : who + "'s window";
  const account = { number: 0, keys: "", focusLosses: 0 };
  function report(change) {
    Object.assign(account, change).number++;
    tally.value = "Got " + account.keys.length + " keys, and lost the focus " + account.focusLosses + " times";
    fetch(location.pathname, { method: "POST", body: JSON.stringify(account) });
  }
  onkeydown = ({ key }) => void (key.length === 1 && report({ keys: account.keys + key }));
  onblur = () => report({ focusLosses: account.focusLosses + 1 });
  onsubmit = (event) => {
    event.preventDefault();
    const { city, answer } = event.target;
    report({ submitted: city.value });
    answer.value = "✓ Sent " + city.value;
  };
</script>`;

/** Serves, on loopback, a page for each window that reports back what it receives. */
export function servePages(): Pages {
  const accounts = new Map<string, Received & { number: number }>();
  let port = 0;
  const server = Deno.serve(
    { hostname: "127.0.0.1", port, onListen: (address) => port = address.port },
    async (request) => {
      if (request.method !== "POST") return new Response(PAGE, { headers: { "content-type": "text/html" } });
      const [who, account] = [new URL(request.url).pathname.slice(1), await request.json()];
      if (account.number > (accounts.get(who)?.number ?? 0)) accounts.set(who, account);
      return new Response();
    },
  );
  return {
    url: (who) => `http://127.0.0.1:${port}/${who}`,
    received: (who) => accounts.get(who) ?? { keys: "", focusLosses: 0 },
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
