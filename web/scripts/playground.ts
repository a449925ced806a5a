/** Builds the playground in `dist/playground`. With `--serve` it also serves it on localhost. */

import { type BuildOptions, build, context } from "esbuild";
import { join } from "node:path";

import { PLAYGROUND_DIST, WEB } from "./paths.js";

const SOURCE = join(WEB, "playground");

// The worker, with the module inside it, becomes a string in the page's script. So the page
// fetches nothing, and works when opened straight from the disk.
const worker = await build({
  entryPoints: [join(SOURCE, "src/worker/main.ts")],
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".xz": "binary" },
  write: false,
});

const page: BuildOptions = {
  entryPoints: { index: join(SOURCE, "index.html"), icon: join(SOURCE, "icon.svg") },
  outdir: PLAYGROUND_DIST,
  loader: { ".html": "copy", ".svg": "copy" },
};
await build(page);

const scripts = await context({
  entryPoints: [
    { in: join(SOURCE, "src/main.ts"), out: "playground" },
    { in: join(SOURCE, "styles/index.css"), out: "playground" },
  ],
  outdir: PLAYGROUND_DIST,
  bundle: true,
  minify: true,
  target: "es2022",
  loader: { ".gs2": "text", ".SRC": "text" },
  define: { WORKER_SOURCE: JSON.stringify(worker.outputFiles[0]?.text) },
});
await scripts.rebuild();

if (process.argv.includes("--serve")) {
  const { port } = await scripts.serve({ host: "127.0.0.1", servedir: PLAYGROUND_DIST });
  console.log(`The playground is at http://localhost:${port}/`);
} else {
  await scripts.dispose();
  console.log(`Built ${PLAYGROUND_DIST}`);
}
