// `npm run bench [-- NAME...]` prints each figure as a ratio measured in this one run. The model is scripted.
import '../test/rig/markdown.ts';
import { cpus } from 'node:os';
import { table } from '../src/cli/output.ts';
import { build } from '../scripts/project.ts';
import type { Figure } from './measure.ts';

const BENCHMARKS = ['whole-run', 'hook', 'savepoint', 'long-run', 'status', 'editor'];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
if (chosen.some((name) => !BENCHMARKS.includes(name))) {
  console.error(`Usage: npm run bench [-- ${BENCHMARKS.join('|')}]`);
  process.exit(2);
}

await build();
const rows = [['', 'What', 'Loop', 'Against', 'Ratio', 'Target']];
for (const name of chosen) {
  console.error(`Measuring ${name}…`);
  const { measure } = (await import(`./${name}.ts`)) as { measure(): Promise<Figure[]> };
  for (const { what, unit, loop, against, atMost } of await measure()) {
    console.error(`  ${what}: ${(loop / against).toFixed(2)}`);
    const isMet = loop / against <= (atMost ?? Infinity);
    if (!isMet) process.exitCode = 1;
    const amount = (value: number): string =>
      `${value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 1 : 0 })} ${unit}`;
    rows.push([
      atMost === undefined ? '' : isMet ? 'ok' : 'MISSED',
      what,
      amount(loop),
      amount(against),
      (loop / against).toFixed(2),
      atMost === undefined ? 'none' : `≤ ${atMost}`,
    ]);
  }
}
console.log(`\n${table(rows)}\n\n${cpus().length} × ${cpus()[0]?.model}, ${process.platform}, Node ${process.version}`);
