// Run by build.py, which first prepares the files behind "@runtime/…".
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { version as pyodideVersion } from "pyodide";
import { defineConfig, type Plugin, type Rolldown } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const here = (path: string) => resolve(import.meta.dirname, path);
const RUNTIME = here("../.cache/runtime");
const PYODIDE = here("node_modules/pyodide");

const POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "connect-src 'self' data:",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const head: Plugin = {
  name: "head",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY } },
    { tag: "link", attrs: { rel: "icon", href: "icon.svg" }, injectTo: "head" },
    { tag: "link", attrs: { rel: "apple-touch-icon", href: "icon-192.png" }, injectTo: "head" },
  ],
};

const offline = VitePWA({
  injectRegister: false, // src/offline.ts registers the service worker
  includeManifestIcons: false,
  manifest: {
    name: "Inkling",
    short_name: "Inkling",
    description: "Train a neural network on your own digits, then draw. Nothing leaves the device.",
    theme_color: "#4338ca",
    background_color: "#f6f5f1",
    icons: [192, 512].flatMap((size) =>
      ["any", "maskable"].map((purpose) => ({
        src: `icon-${size}.png`,
        sizes: `${size}x${size}`,
        type: "image/png",
        purpose,
      })),
    ),
  },
  workbox: {
    globPatterns: ["**/*"],
    globIgnores: ["manifest.webmanifest"], // the plug-in adds it
    maximumFileSizeToCacheInBytes: 16_000_000,
    ignoreURLParametersMatching: [/./],
    navigateFallback: null, // other pages may live under the same path
    clientsClaim: true,
    inlineWorkboxRuntime: true,
  },
});

/** Every name changes with its content, so one version never picks up another's file. */
function assetFileNames({ names: [name] }: Rolldown.PreRenderedAsset): string {
  // Pyodide looks its wasm up by name.
  if (name === "pyodide.asm.wasm") return `assets/pyodide-${pyodideVersion}/[name][extname]`;
  // Some servers don't know that .mjs is JavaScript.
  return `assets/[name]-[hash]${name.endsWith(".mjs") ? ".js" : "[extname]"}`;
}

const startUpFiles = [
  `${PYODIDE}/pyodide.asm.wasm`,
  ...["python.bin", "numpy.bin", "inkling.bin"].map((name) => `${RUNTIME}/${name}`),
];
const lock = JSON.parse(readFileSync(`${PYODIDE}/pyodide-lock.json`, "utf8")) as { info: object };

export default defineConfig(({ mode }) => ({
  base: "./",
  root: mode === "harness" ? here("harness") : here("."),
  plugins: mode === "harness" ? [] : [head, offline],
  resolve: { alias: { "@runtime": RUNTIME } },
  define: {
    PYODIDE_INFO: lock.info,
    START_UP_BYTES: startUpFiles.reduce((sum, file) => sum + statSync(file).size, 0),
  },
  worker: {
    format: "es",
    // A chunk's own name can start with "_", and GitHub Pages leaves such files out.
    rolldownOptions: { output: { assetFileNames, chunkFileNames: "assets/chunk-[hash].js" } },
  },
  build: {
    outDir: process.env.INKLING_OUT,
    emptyOutDir: false, // it starts with the licences in it
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    rolldownOptions: { output: { assetFileNames } },
  },
}));
