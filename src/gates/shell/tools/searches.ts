import { isAmong, parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { isPattern } from '../patterns.ts';
import { ENVIRONMENT, unknown, unknownSecret } from '../unknown.ts';
import { PROCESSES, processesMatching } from './processes.ts';
import { filter } from './text.ts';

const GREP_VALUED =
  '-e -f -A -B -C -m -g -t --regexp --file --include --exclude --exclude-dir --glob --type --max-count --context';
/** After any of these, only some of what has a matching name is found. */
const NARROWS = /^(!|-not|-prune|-i?(path|wholename|regex)|-[acm](time|min)|-newer.*|-empty|-size|-perm|-user|-xtype)$/;

export const SEARCH_TOOLS: Tools = {
  'grep egrep fgrep rg ag ack findstr': (call) => {
    const args = parseArguments(call.args, GREP_VALUED);
    const named = args.has('-e -f --regexp --file --files');
    const pattern = (named ? args.values('-e --regexp') : args.operands.splice(0, 1)).join('|');
    const deep = isAmong('rg ag ack', call.name) || args.has('-r -R --recursive');
    const paths = args.operands.length === 0 && deep && call.input.length === 0 ? ['.'] : args.operands;
    filter(call, paths);
    if (deep) for (const path of paths) call.read(path, true);
    if (args.has('-l -L --files-with-matches --files'))
      call.output = paths.map((path) => (deep ? `${path}/${unknown()}` : path.replace(/\*.*/, unknown())));
    if (args.has('-v')) return;
    if (call.input.includes(PROCESSES)) call.output = processesMatching(pattern, true);

    if (call.input.includes(ENVIRONMENT)) call.output = args.has('-c -q') ? [] : [variablesMatching(pattern)];
  },
  'ls tree': (call) => {
    const args = parseArguments(call.args);
    const paths = args.operands.length > 0 ? args.operands : ['.'];
    call.output = paths.map((path) => (isPattern(path) || args.has('-d') ? path : '*'));
  },
  find,
  'fd fdfind': (call) => {
    const at = call.args.findIndex((arg) => isAmong('-x -X --exec --exec-batch', arg));
    const [, ...roots] = parseArguments(at < 0 ? call.args : call.args.slice(0, at), '-e -t -E -d').operands;
    const found = (roots.length > 0 ? roots : ['.']).map((root) => `${root}/${unknown()}`);
    if (at >= 0) call.run([...call.args.slice(at + 1).filter((arg) => arg !== '{}'), ...found]);
    call.output = found;
  },
};

/** What a search of the environment prints. */
export function variablesMatching(pattern: string): string {
  return /token|secret|passw|credential|key|\baws/i.test(pattern) ? unknownSecret(`env | grep ${pattern}`) : unknown();
}

function find(call: Call): void {
  const args = call.args.filter((arg, index) => index > 0 || !/^-[HLPE]$/.test(arg));
  const testsAt = args.findIndex((arg) => /^[-!(]/.test(arg));
  const roots = testsAt < 0 ? args : args.slice(0, testsAt);
  const tests: string[] = [];
  const commands: string[][] = [];
  let command: string[] | undefined;
  for (const arg of args.slice(roots.length)) {
    if (command && (arg === ';' || arg === '+')) command = undefined;
    else if (command) command.push(arg);
    else if (/^-(exec|ok)(dir)?$/.test(arg)) commands.push((command = []));
    else tests.push(arg);
  }

  const after = (flags: string): string[] => tests.filter((_, index) => isAmong(flags, tests[index - 1]));
  const names = after('-name -iname');
  const depth = after('-maxdepth')[0] === '1' ? '' : '**/';
  const isNarrowed = tests.some((test) => NARROWS.test(test)) || after('-type').includes('l');
  const below = isNarrowed ? [unknown()] : (names.length > 0 ? names : ['*']).map((name) => depth + name);
  const found = (roots.length > 0 ? roots : ['.']).flatMap((root) => below.map((pattern) => `${root}/${pattern}`));

  if (tests.includes('-delete')) for (const path of found) call.delete(path, { deep: names.length === 0 });
  for (const words of commands) {
    for (const path of found) call.run(words.map((word) => word.replaceAll('{}', () => path)));
  }
  call.output = found;
}
