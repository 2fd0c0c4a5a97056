import { EXIT } from "../base/errors.ts";
import { Display } from "../desktop/linux/x11/display.ts";
import { holdSelection } from "../desktop/linux/x11/selection.ts";
import { openHost } from "../host/open_host.ts";

/** The detached process that offers the person's selection again, which it reads from stdin. Nobody types this command. */
export async function selectionHolderMain(): Promise<number> {
  const text = await new Response(Deno.stdin.readable).text();
  (await openHost()).detach();
  using display = Display.open(Deno.env);
  if (display) await holdSelection(display, text);
  return EXIT.done;
}
