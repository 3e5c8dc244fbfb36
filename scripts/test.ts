// `npm test [-- PART...]` runs everything, or the parts that are named.
import { existsSync, globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { ExecaError } from 'execa';
import { messageOf } from '../src/core/errors.ts';
import { duration } from '../src/core/text.ts';
import { findDesktopEditor, runHostSuite } from '../test/rig/host/run.ts';
import type { Tally } from '../test/rig/tally.ts';
import { findBrowser } from '../test/rig/workbench/browser.ts';
import { codeServerPrefix } from '../test/rig/workbench/code-server.ts';
import { build, ROOT, run } from './project.ts';
import { buildVsix, thisTarget } from './vsix.ts';

const PARTS = ['static', 'unit', 'engine', 'editor'];
const parts = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (parts.some((part) => !PARTS.includes(part))) {
  console.error(`Usage: npm test [-- ${PARTS.join('|')}]`);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'loop-test-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));
const total: Tally = { passed: 0, failed: 0 };
const summary: string[] = [];
// Downloads go on beside the parts that do not need them.
const workbenchProblem = parts.includes('editor') ? prepareWorkbench() : undefined;

if (parts.includes('static')) {
  await stage('format', () => run('biome', ['format', '.']));
  await stage('lint', () => run('oxlint', ['--deny-warnings']));
  for (const project of globSync(['tsconfig.json', 'webview/tsconfig.json'], { cwd: ROOT })) {
    await stage(`types of ${project}`, () => run('tsc', ['--project', project]));
  }
}
if (await stage('build', () => build())) {
  // One more than the cores, since a scenario spends part of its time waiting.
  const inParallel = ['--parallel', `--jobs=${Math.min(availableParallelism() + 1, 6)}`];
  if (parts.includes('unit')) await suite('unit', (env) => mocha(['test/unit/**/*.test.ts', ...inParallel], env));
  // The longest file goes first, or it would be left running alone at the end.
  const engine = new Set([join('test/engine/survival.test.ts'), ...globSync('test/engine/*.test.ts', { cwd: ROOT })]);
  if (parts.includes('engine')) await suite('engine', (env) => mocha([...engine, ...inParallel], env));
  if (parts.includes('editor')) await testEditor();
}

console.log(`\n${summary.join('\n')}\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;

async function testEditor(): Promise<void> {
  const [desktop, problem] = await Promise.all([findDesktopEditor(), workbenchProblem]);
  if (desktop || !problem) await suite('extension host', (env) => runHostSuite(desktop, env));
  else await withoutWorkbench('extension host', problem);

  if (problem) return withoutWorkbench('workbench', problem);
  await suite('workbench', async (env) => {
    const LOOP_TEST_VSIX = await buildVsix(thisTarget(), scratch);
    await mocha(['test/editor/*.test.ts', '--timeout=180000'], { ...env, LOOP_TEST_VSIX });
  });
}

/** Resolves to why there can be no workbench here, if so. */
async function prepareWorkbench(): Promise<string | undefined> {
  try {
    findBrowser();
    await codeServerPrefix();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function withoutWorkbench(name: string, problem: string): Promise<void> {
  if (process.platform === 'linux' && process.env.CI) await stage(name, () => Promise.reject(new Error(problem)));
  else summary.push(`SKIPPED ${name}: ${problem}`);
}

function mocha(args: string[], env: Record<string, string>): Promise<unknown> {
  return run('mocha', [...args, '--forbid-only', `--reporter=${join(ROOT, 'test/rig/tally.ts')}`], { env });
}

/** An extension host that is killed exits with 0, so a suite has passed only if its tally says so. */
async function suite(name: string, start: (env: Record<string, string>) => Promise<unknown>): Promise<void> {
  const file = join(scratch, `${name}.json`);
  const readTally = (): Tally =>
    existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Tally) : { passed: 0, failed: 0 };
  await stage(name, async () => {
    await start({ LOOP_TEST_TALLY: file });
    const { passed, failed } = readTally();
    if (passed === 0 || failed > 0) throw new Error('The suite ended early, or has no test that passed.');
  });
  const { passed, failed } = readTally();
  total.passed += passed;
  // The stage has counted one.
  total.failed += Math.max(0, failed - 1);
}

async function stage(name: string, work: () => Promise<unknown>): Promise<boolean> {
  console.log(`\n> ${name}`);
  const started = Date.now();
  const passed = await work().then(
    () => true,
    (error: unknown) => {
      console.error(error instanceof ExecaError ? error.shortMessage : messageOf(error));
      return false;
    },
  );
  if (!passed) total.failed++;
  summary.push(`${passed ? 'ok     ' : 'FAILED '} ${name} (${duration(Date.now() - started)})`);
  return passed;
}
