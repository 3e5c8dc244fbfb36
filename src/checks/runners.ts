import { join } from 'node:path';
import { unique } from '../core/text.ts';
import { readIfPresent } from '../system/files.ts';
import type { Call } from './calls.ts';
import { filesIn } from './folders.ts';
import type { Invocation } from './invocation.ts';

/** The test runner that a call starts, named as its reader names it. */
export function runnerOf({ program, args }: Call): string | undefined {
  if (/^(pnpm|yarn|bun)$/.test(program)) return args.slice(0, 1).find((arg) => /^(mocha|jest|vitest)$/.test(arg));
  if (/^(node|tsx)$/.test(program)) return args.includes('--test') ? 'node:test' : undefined;
  if (/^(go|cargo)$/.test(program)) return args[0] === 'test' ? `${program} test` : undefined;
  return /^_?(mocha|jest|vitest|pytest|unittest)$/.exec(program)?.[1];
}

/** The scripts that npm, pnpm, yarn or bun said that it was running. Only these show what a workspace's packages ran. */
export function echoedScripts(output: string): string[] {
  const echoes = output.matchAll(/^(?:> \S+(?: .*)?\n> |yarn run v.*\n\$ |\S+ test\S*\$ )(.*)/gm);
  return unique([...echoes].map(([, script = '']) => script));
}

const NO_SUMMARY =
  /^(-[hV]|--(version|help|list\w*|collect-only|co|no-run|json|showConfig|clearCache|fixtures)|list|bench)$/;
const OTHER_REPORTER =
  /(^|\s)(-R|--(test-)?reporters?)[ =](?!(spec|default|verbose)(\s|$))|--test-reporter-destination/;
const CONFIGURED_REPORTER = /\breporters?["']?\s*[:=]\s*(?![\s["']*(spec|dot|list|min|progress|default|verbose)\b)/;

/** The runners whose silence means that they never finished: nothing here keeps them from printing a summary. */
export function runnersDueToReport(calls: Call[], { folders }: Invocation): string[] {
  const isQuieted = calls.some(({ diverted, program }) => diverted && /^(npm|pnpm|yarn|bun)$/.test(program));
  const due = calls.filter(
    ({ args, words, diverted }) =>
      !diverted &&
      !args.some((arg) => NO_SUMMARY.test(arg)) &&
      !OTHER_REPORTER.test(args.join(' ')) &&
      !words.some((word) => /^GOFLAGS=|^-v=false$|^NODE_OPTIONS=.*reporter/.test(word)),
  );
  const runners = isQuieted ? [] : unique(due.flatMap((call) => runnerOf(call) ?? []));
  return runners.filter((runner) => !folders.some((folder) => hasOwnReporter(folder, runner)));
}

function hasOwnReporter(folder: string, runner: string): boolean {
  const read = (file: string): string => readIfPresent(join(folder, file)) ?? '';
  const configurations = filesIn(folder, /^(\.mocharc|jest\.config|vitest\.config|vite\.config)\./)
    .filter((file) => file.includes(runner.replace('vitest', 'vite')))
    .map(read);
  const inManifest = new RegExp(`"${runner}":\\s*\\{[^}]*`).exec(read('package.json'))?.[0] ?? '';
  return [...configurations, inManifest].some((text) => CONFIGURED_REPORTER.test(text));
}

/** Runners that Loop does not read, and that exit 0 with no test: how each says so, and how it says that some ran. */
const EMPTY_RUNS: [none: RegExp, some: RegExp][] = [
  [/^No test (is available|matches the given testcase filter)/m, /^(Passed!|Test Run Successful)|succeeded: [1-9]/m], // dotnet
  [/^No tests were found!!!/m, /^100% tests passed/m], // ctest
  [/^0 examples, 0 failures/m, /^[1-9]\d* examples?, /m], // RSpec
  [/^0 runs, 0 assertions/m, /^[1-9]\d* runs, /m], // Minitest
  [/^No tests executed!/m, /^OK\b/m], // PHPUnit
];

export function saysNoTestRan(output: string): boolean {
  return EMPTY_RUNS.some(([none]) => none.test(output)) && !EMPTY_RUNS.some(([, some]) => some.test(output));
}

/** Whether a script can exit 0 although something in it failed, or leave some of its calls out. */
export function hidesFailures(script: string): boolean {
  return /\|\||[;\n]|(?<![&>])&(?![&>])/.test(script.trim());
}
