// Prints, as JSON, each mutant that Stryker makes within one line of a file.
// Usage: node list_javascript.mjs FILE, in the folder where Stryker's instrumenter is installed.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const { Instrumenter } = await import(pathToFileURL("node_modules/@stryker-mutator/instrumenter/dist/src/index.js"));

const name = process.argv[2];
const content = readFileSync(name, "utf8");
const silentLogger = { debug() {}, info() {}, warn() {}, isDebugEnabled: () => false };
const { mutants } = await new Instrumenter(silentLogger).instrument([{ name, content, mutate: true }], {
  plugins: null,
  excludedMutations: [],
  ignorers: [],
});

const lines = content.split("\n");
const listed = [];
for (const { location: { start, end }, replacement, mutatorName } of mutants) {
  if (start.line !== end.line || replacement.includes("\n")) {
    continue;
  }
  // Stryker counts lines from 0.
  const line = lines[start.line];
  const text = line.slice(0, start.column) + replacement + line.slice(end.column);
  listed.push({ line: start.line + 1, text, operator: mutatorName });
}
console.log(JSON.stringify(listed));
