// Bundles the program into the folder that is named, for the suite to run.
import { bundle } from "../build/bundle.ts";

await bundle(Deno.args[0], Deno.build.os);
