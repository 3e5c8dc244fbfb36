import { basename } from 'node:path';
import { type Call, callsIn } from './calls.ts';
import type { Invocation } from './invocation.ts';
import { runnerOf } from './runners.ts';

const PACKAGE_MANAGER = /^(npm|npx|pnpm|yarn|bun)$/;

/** What each tool says when it is asked for something that it does not have. */
const COMPLAINTS: [program: RegExp, complaint: RegExp][] = [
  [
    PACKAGE_MANAGER,
    /^npm (error|ERR!) ([Mm]issing script|enoent Could not read package\.json|could not determine exec)/m,
  ],
  [PACKAGE_MANAGER, /ERR_PNPM_\w*NO_(SCRIPT|IMPORTER_MANIFEST)|(^error|ERR_PNPM_\w+\s*) Command ".+" not found/m],
  [
    PACKAGE_MANAGER,
    /^(Usage Error: Couldn't find a script|error Couldn't find a package\.json|error: Script not found)/m,
  ],
  [/^make$/, /^g?make\S*: \*\*\* (No rule to make target [`'][^']*'\. |No targets specified|.*Error 127$)/m],
  [/^cargo$/, /^error: (no test target named|no such command|could not find `Cargo\.toml`|package ID specification)/m],
  [/^go$/, /^stat .*: (directory not found|no such file)|^go: (go\.mod file not found|cannot find main module)/m],
  [/^pytest$/, /^ERROR: file or directory not found/m],
  [/^unittest$/, /^ImportError: Start directory is not importable/m],
  [/^(uv|poetry|pdm)$/, /^(error: Failed to spawn|Command not found): /m],
  [/^gradlew?$/, /^Task '.+' not found in /m],
  [/^cd$/, /^\S*sh: (line \d+: )?cd: .*: No such file/m],
];

const NO_SUCH_PROGRAM = [
  /^\S*(?:sh(?:\.exe)?|env|pyenv): (?:(?:line )?\d+: )?[‘']?(.+?)[’']?: (?:(?:command )?not found|No such file or directory)$/gm,
  /^'(.+)' is not recognized as an internal or external command/gm,
  /^command not found: (.+)/gm,
  /^\S*python[\d.]*(?:\.exe)?: No module named (\S+)$/gm,
];

/** Whether the output says that the command's own program, script or target is not there. A test may say the like. */
export function reportsMissingProgram(calls: Call[], output: string): boolean {
  const programs = calls.flatMap(({ program, words }) => [program, basename(words[0] ?? '')]);
  const absent = NO_SUCH_PROGRAM.flatMap((pattern) => [...output.matchAll(pattern)].map(([, name = '']) => name));
  const modules = calls
    .flatMap(({ program, args }) => (program === 'unittest' ? args : []))
    .map((arg) => arg.replace(/\.py$/, ''));
  return (
    absent.some((name) => programs.includes(basename(name)) || calls.some(({ words }) => words.includes(name))) ||
    COMPLAINTS.some(([tool, complaint]) => programs.some((program) => tool.test(program)) && complaint.test(output)) ||
    modules.some((module) => output.includes(`ModuleNotFoundError: No module named '${module}'`))
  );
}

/** A script or test file that the command names and that was looked for in vain, not one that a failed build left out. */
export function absentFile({ calls, exists }: Invocation, output: string): string | undefined {
  const withoutEchoes = output.replace(/^([>$]|npm (error|ERR!) command) .*/gm, '');
  return calls
    .flatMap((call) => [...scriptOf(call), ...testFilesOf(call)])
    .find((file) => !exists(file) && withoutEchoes.includes(basename(file)));
}

/** node:test and mocha pass over a file that is not there, as long as they find another. */
export function overlookedFile({ command, calls, exists }: Invocation): string | undefined {
  const runners = calls.flatMap((call) => runnerOf(call) ?? []);
  if (runners.length === 0 || runners.some((runner) => runner !== 'node:test' && runner !== 'mocha')) return undefined;
  return callsIn(command)
    .flatMap(testFilesOf)
    .find((file) => !exists(file));
}

const SOURCE_FILE = /^[^-*?{[$`~][^*?{[$`]*\.([cm]?[jt]sx?|py|sh|rb)$/;
const OPTION_WITH_FILE = /^(-r|--(require|import|loader|ignore|exclude|deselect|config|grep|test-reporter\S*))$/;

function operandsOf({ args }: Call): string[] {
  return args.filter((arg, index) => !arg.startsWith('-') && !OPTION_WITH_FILE.test(args[index - 1] ?? ''));
}

function scriptOf(call: Call): string[] {
  const isInterpreter = /^(node|tsx|ts-node|python|bash|sh|ruby)$/.test(call.program) && !runnerOf(call);
  const isInline = call.args.some((arg) => /^(-[cep]|--eval)$/.test(arg));
  return isInterpreter && !isInline
    ? operandsOf(call)
        .slice(0, 1)
        .filter((file) => SOURCE_FILE.test(file))
    : [];
}

function testFilesOf(call: Call): string[] {
  if (!runnerOf(call) && !PACKAGE_MANAGER.test(call.program)) return [];
  if (call.args.some((arg) => /^(-w|-C|--(workspace|filter|prefix|dir|cwd|root|rootDir))(=|$)/.test(arg))) return [];
  return operandsOf(call)
    .map((operand) => operand.replace(/::.*/, ''))
    .filter((file) => SOURCE_FILE.test(file) && /test|spec/i.test(file));
}
