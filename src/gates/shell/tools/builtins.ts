import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { isSecretVariable } from '../../credentials.ts';
import { parseArguments, parseLeadingFlags } from '../arguments.ts';
import { type Call, setParameters, type Tools } from '../call.ts';
import { isPattern } from '../patterns.ts';
import { ENVIRONMENT, hasUnknown, unknown, unknownSecret } from '../unknown.ts';

export const BUILTIN_TOOLS: Tools = {
  cd: (call) => changeFolder(call, parseArguments(call.args).operands[0] ?? homedir()),
  'pushd push-location': (call) => {
    call.shell.state.stack = [...call.shell.state.stack, call.cwd];
    changeFolder(call, parseArguments(call.args).operands[0] ?? '.');
  },
  'popd pop-location': (call) => {
    const { stack } = call.shell.state;
    call.shell.state.stack = stack.slice(0, -1);
    changeFolder(call, stack.at(-1) ?? '.');
  },
  'exit return continue break': ({ shell }) => {
    shell.exited = true;
  },
  'export declare typeset local readonly': (call) => {
    call.output = call.args.includes('-p') ? [ENVIRONMENT] : [];
    for (const arg of call.args) assign(call, arg);
  },
  set: (call) => {
    if (call.args[0] === '--') setParameters(call.shell, [unknown('$0'), ...call.args.slice(1)]);
    call.output = call.args.length === 0 ? [ENVIRONMENT] : [];
  },
  shift: ({ shell }) => setParameters(shell, [unknown('$0'), ...shell.variable('@').slice(1)]),
  unset: ({ shell, args }) => {
    for (const name of args) shell.state.variables.set(name, ['']);
  },
  'read mapfile readarray': ({ shell, args, input }) => {
    const values = input.length > 0 ? input.flatMap((text) => text.trim().split('\n')) : [unknown()];
    for (const name of parseArguments(args, '-p -d -n -u').operands)
      shell.state.variables.set(name, values.slice(0, 32));
  },
  eval: (call) => call.evaluate(call.args.join(' '), 'bash'),
  trap: (call) => call.script(parseArguments(call.args).operands[0] ?? ''),
  'source .': (call) => {
    const [file = ''] = call.args;
    call.read(file);
    call.evaluate(file === '/dev/stdin' ? call.input.join('\n') : (call.textOf(file) ?? ''), call.shell.dialect);
  },
  echo: (call) => {
    const text = call.args.filter((arg, index) => index > 0 || !/^-[neE]+$/.test(arg)).join(' ');
    call.output = [/^-n?e/.test(call.args[0] ?? '') ? unescaped(text) : text];
  },
  printf: (call) => {
    const [format = '', ...values] = parseLeadingFlags(call.args, '-v').operands;
    const filled = unescaped(format).replace(/%[-\d.]*[sdqb]/g, () => values.shift() ?? '');
    call.output = [filled, ...values];
  },
  printenv: (call) => {
    const values = call.args.flatMap((name) =>
      isSecretVariable(name) ? unknownSecret(`$${name}`) : call.shell.variable(name),
    );
    call.output = values.length > 0 ? values : [ENVIRONMENT];
  },
  'pwd get-location': (call) => {
    call.output = [call.cwd];
  },
  mktemp: (call) => {
    const args = parseArguments(call.args, '-p');
    const [template] = args.operands;
    const folder = args.value('-p --tmpdir') ?? (template && !args.has('-t --tmpdir') ? dirname(template) : tmpdir());
    const path = join(folder, `tmp.${call.shell.commands.length}`);
    call.write(path, { by: 'neutral' });
    call.output = [path];
  },
  dirname: (call) => {
    // A script that the agent runs lies in the worktree.
    call.output = parseArguments(call.args).operands.map((path) =>
      hasUnknown(path) && !path.includes('/') ? '.' : dirname(path),
    );
  },
  basename: (call) => {
    const [path = '', ending] = parseArguments(call.args).operands;
    call.output = [basename(path, ending)];
  },
  'realpath readlink resolve-path': (call) => {
    call.output = parseArguments(call.args).operands.map((path) => call.resolve(path));
  },
  'which where whereis type': (call) => {
    call.output = [`/usr/bin/${call.args.at(-1) ?? ''}`];
  },
  'true false : test [ sleep wait alias hash ulimit umask shopt stat file du df test-path': (call) => {
    call.output = [];
  },
  'date seq uname nproc whoami hostname id wc expr': (call) => {
    // Whatever these print, it is no path that leads out of a folder.
    call.output = [`${call.name}${unknown()}`];
  },
};

export function changeFolder(call: Call, word: string): void {
  const { shell, cwd } = call;
  const path = call.resolve(word === '-' ? (shell.variable('OLDPWD')[0] ?? '') : word);
  const unless = shell.state.folders[0]?.unless;
  const isMissing = !hasUnknown(path) && !isPattern(path) && !shell.exists(path) && shell.exists(cwd);
  if (isMissing) shell.stranded.push({ path: cwd, unless: path });
  shell.state.variables.set('OLDPWD', [cwd]);
  shell.state.folders = [{ path, unless: call.shell.resolve(word, unknown()) === path ? undefined : unless }];
  call.output = [];
}

/** Takes a word such as `NAME=value`. */
export function assign({ shell }: Call, word: string): void {
  const [, name, value = ''] = /^(\w+)=([^]*)$/.exec(word) ?? [];
  if (name) shell.state.variables.set(shell.dialect === 'bash' ? name : name.toUpperCase(), [value]);
}

function unescaped(text: string): string {
  return text.replace(/\\([nt\\])/g, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);
}
