// Writes the page without its data: page.html, with the style, the scripts and the libraries' licences inside it.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const LIBRARIES = ["@dagrejs/dagre", "@dagrejs/graphlib", "diff"];

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const read = (name) => readFileSync(pathOf(name), "utf8");
const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

function bundle(entry) {
  const options = { entryPoints: [pathOf(entry)], bundle: true, minify: true, legalComments: "none", write: false };
  return buildSync(options).outputFiles[0].text;
}

const script = bundle("main.js");
const style = bundle("page.css");
const licences = LIBRARIES.map((name) => `${name}\n\n${read(`../node_modules/${name}/LICENSE`)}`).join("\n\n");
const parts = {
  script: `<script>${script}</script>`,
  style: `<style>${style}</style>`,
  licences: licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
  policy: `default-src 'none'; connect-src 'self'; script-src ${hash(script)}; style-src ${hash(style)}`,
};
writeFileSync(
  process.argv[2],
  read("page.html").replace(/\{\{(\w+)\}\}|<!--(script|style)-->/g, (_, text, element) => parts[text ?? element]),
);
