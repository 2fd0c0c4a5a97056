// Stands in for node:util under Deno 1.41, whose parseArgs gives no tokens. The package is Node's own backport.
export * from "node:util";
export { parseArgs } from "@pkgjs/parseargs";
