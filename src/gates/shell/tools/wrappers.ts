import { parseArguments, parseLeadingFlags } from '../arguments.ts';
import type { Call, Tool, Tools } from '../call.ts';
import { MAX_VALUES } from '../state.ts';
import { ENVIRONMENT, unknown } from '../unknown.ts';

export const WRAPPER_TOOLS: Tools = {
  'nohup setsid builtin noglob unbuffer caffeinate chronic shx c8 nyc corepack winpty busybox call': wrapper(''),
  'exec time nice ionice stdbuf strace ltrace valgrind arch': wrapper('-a -n -c -f -o -e'),
  'timeout gtimeout taskset chrt': wrapper('-s -k --signal --kill-after', 1),
  entr: wrapper(''),
  wsl: wrapper('-d -u --distribution --user --cd'),
  screen: wrapper('-S -c'),
  retry: (call) =>
    call.run(parseLeadingFlags(call.args, '-t -d -n').operands.filter((word, at) => at > 0 || !/^\d+$/.test(word))),
  'script nix-shell nodemon': (call) => {
    const flags = '-c -x --command --run --exec';
    for (const line of parseArguments(call.args, flags).values(flags)) call.script(line);
  },
  tmux: (call) => {
    const [verb, ...rest] = parseLeadingFlags(call.args, '-L -S -f').operands;
    const words = parseLeadingFlags(rest, '-s -t -n -c -x -y').operands;
    if (/^(new|split)/.test(verb ?? '')) call.script(words.join(' '));
  },
  'xvfb-run': wrapper('-n -s -f -e'),
  'dotenv env-cmd': wrapper('-e -f -v -c'),
  command: (call) => {
    const args = parseLeadingFlags(call.args);
    call.run(args.has('-v -V') ? ['which', ...args.operands] : args.operands);
  },
  'env cross-env': (call) => {
    const args = parseLeadingFlags(call.args, '-u -C -S --unset --chdir');
    call.moveTo(args.value('-C --chdir'));
    call.output = [ENVIRONMENT];
    for (const line of args.values('-S')) call.script(line);
    runWithVariables(call, args.operands);
  },
  'sudo doas pkexec run0 gsudo': (call) => {
    call.risk('privilege');
    runWithVariables(call, parseLeadingFlags(call.args, '-u -g -h -p -C -D --user').operands);
  },
  'su runuser': (call) => {
    call.risk('privilege');
    if (call.args.includes('-c')) call.script(call.args[call.args.indexOf('-c') + 1] ?? '');
  },
  flock: (call) => {
    const [, ...words] = parseLeadingFlags(call.args, '-w -E').operands;
    if (words[0] === '-c') call.script(words[1] ?? '');
    else call.run(words);
  },
  watch: (call) => call.script(parseLeadingFlags(call.args, '-n --interval').operands.join(' ')),
  'concurrently hyperfine cross-env-shell': (call) => {
    for (const line of call.args) if (/^\w+ /.test(line)) call.script(line);
  },
  'mise asdf rbenv pyenv direnv devbox nix op doppler infisical aws-vault dotenvx volta fnm': (call) => {
    if (call.args.includes('--')) call.run(call.args.slice(call.args.indexOf('--') + 1));
    else if (call.args[0] === 'exec') call.run(call.args.slice(call.name === 'direnv' ? 2 : 1));
  },
  'xargs parallel': (call) => {
    const args = parseLeadingFlags(call.args, '-I -n -P -L -d -s -a -E -j -J --max-args --max-procs --delimiter');
    const [words = [], listed] = splitAt(args.operands, ':::');
    const lines = listed ?? call.input.flatMap((text) => text.trim().split(args.has('-I -0 -d') ? '\n' : /\s+/));
    const items = lines.length > 0 ? lines.slice(0, MAX_VALUES) : [unknown()];
    const blank = args.value('-I -J') ?? '{}';
    if (!words.some((word) => word.includes(blank)))
      return call.run([...(words.length > 0 ? words : ['echo']), ...items], { input: [] });
    for (const item of items)
      call.run(
        words.map((word) => word.replaceAll(blank, () => item)),
        { input: [] },
      );
  },
};

/** A program that runs the rest of its arguments, after its own flags and `skipped` operands. */
function wrapper(valued: string, skipped = 0): Tool {
  return (call) => call.run(parseLeadingFlags(call.args, valued).operands.slice(skipped));
}

function runWithVariables(call: Call, words: string[]): void {
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  if (start < 0) return;
  const pairs = words
    .slice(0, start)
    .map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)] as const);
  call.run(words.slice(start), { environment: Object.fromEntries(pairs) });
}

function splitAt(words: string[], separator: string): string[][] {
  const at = words.indexOf(separator);
  return at < 0 ? [words] : [words.slice(0, at), words.slice(at + 1)];
}
