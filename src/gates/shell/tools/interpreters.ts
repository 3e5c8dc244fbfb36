import { basename } from 'node:path';
import { parseLeadingFlags } from '../arguments.ts';
import type { Call, Tool, Tools } from '../call.ts';
import { DOWNLOADED, startsUnknown } from '../unknown.ts';
import { judgeInlineCode } from './inline-code.ts';
import { judgeTaskName } from './tasks.ts';
import { editOrFilter } from './text.ts';
import { judgeByArguments } from './unknown-programs.ts';

const LOOPS_SCRIPT = /loop-cursor[^/\\]*[\\/].*\bcli\.[cm]?js$|(^|[\\/])loop-cursor$/;
const SCRIPTS_THAT_ARE_TOOLS = /^(manage\.py|setup\.py|artisan|console|composer\.phar|rails|rake)$/;

export const INTERPRETER_TOOLS: Tools = {
  'sh bash zsh dash ksh ash fish': (call) => {
    const args = parseLeadingFlags(call.args, '-o -O --rcfile');
    const [first, ...rest] = args.operands;
    if (args.has('-n')) return;
    if (args.has('-c')) call.script(first ?? '', 'bash', rest);
    else if (first === undefined || first === '-' || first === '/dev/stdin' || args.has('-s')) runPipedScript(call);
    else runScript(call, first, rest, (text) => call.script(text, 'bash', args.operands));
  },
  'python pypy py': interpreter('-c', '-X -W'),
  'node nodejs tsx ts-node zx': interpreter('-e -p -pe --eval --print', '-r --require --import --loader --env-file'),
  'ruby perl': (call) => {
    const args = parseLeadingFlags(
      call.args.map((arg) => arg.replace(/^(-\w*i)\.\w+$/, '$1')),
      '-e -E -I -M -r',
    );
    if (args.has('-i') && args.has('-e -E')) editOrFilter(call, args.operands, true, args.values('-e -E').join('\n'));
    else interpreter('-e -E', '-I -M -r')(call);
  },
  php: interpreter('-r', '-d -c -S -t'),
  'rscript lua julia': interpreter('-e', ''),
  osascript: (call) => {
    if (call.args.some((code) => code.includes('administrator privileges'))) call.risk('privilege');
    for (const [, line = ''] of call.args.join('\n').matchAll(/do shell script "([^"]*)"/g)) call.script(line);
  },
  'loop-cursor': (call) => {
    const [verb = ''] = call.args;
    if (!/^(gate|spec|status|help|--help|-h|--version|-V)$/.test(verb)) call.risk('control');
  },
};

/** A program that is named by its path. */
export function runScriptFile(call: Call, path: string, args: string[]): void {
  const text = call.textOf(path);
  if (text === DOWNLOADED) call.risk('download');
  else if (text && /^#!.*sh\b/.test(text)) call.script(text, 'bash', [path, ...args]);
  if (path.startsWith('/etc/init.d/')) call.run(['service', call.name, ...args]);
  if (LOOPS_SCRIPT.test(path) && call.name !== 'loop-cursor') call.run(['loop-cursor', ...args]);
  else if (!/\bs?bin\//.test(path) || path.startsWith('bin/'))
    judgeTaskName(call, basename(path).replace(/\.\w+$/, ''), args);
}

function runPipedScript(call: Call): void {
  const source = call.input.join('\n');
  // A file that is piped in is no less known than one that is named.
  const isMadeUp = startsUnknown(source) && source !== DOWNLOADED && !/^.\$\((cat |<)/.test(source);
  if (isMadeUp) call.risk('unreadable');
  else call.script(source);
}

function interpreter(codeFlags: string, valued: string): Tool {
  return (call) => {
    const moduleAt = codeFlags === '-c' ? call.args.indexOf('-m') : -1;
    const args = parseLeadingFlags(moduleAt < 0 ? call.args : call.args.slice(0, moduleAt), `${codeFlags} ${valued}`);
    const [script, ...rest] = args.operands;
    const code = args.value(codeFlags);
    if (code !== undefined) judgeInlineCode(call, args.has('-p -pe --print') ? `print(${code})` : code);
    else if (script === undefined && moduleAt >= 0) call.run(call.args.slice(moduleAt + 1));
    else if (script === undefined || script === '-') judgeInlineCode(call, call.input.join('\n'));
    else runScript(call, script, rest, () => {});
  };
}

function runScript(call: Call, path: string, args: string[], follow: (text: string) => void): void {
  const text = call.textOf(path);
  if (text === DOWNLOADED) return call.risk('download');
  if (text) follow(text);
  if (LOOPS_SCRIPT.test(path)) return call.run(['loop-cursor', ...args]);
  if (SCRIPTS_THAT_ARE_TOOLS.test(basename(path))) return call.run([basename(path), ...args]);
  if (/^(get-pip|install-poetry)\.py$/.test(basename(path))) call.install([], 'machine');
  judgeTaskName(call, basename(path).replace(/\.\w+$/, ''), args);
  judgeByArguments(call);
}
