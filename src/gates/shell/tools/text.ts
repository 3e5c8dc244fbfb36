import { parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { DOWNLOADED, ENVIRONMENT, hasUnknown, unknown } from '../unknown.ts';

export const TEXT_TOOLS: Tools = {
  'cat tac nl less more bat zcat': (call) => {
    const { operands } = parseArguments(call.args);
    for (const path of operands) call.read(path);
    call.output =
      operands.length === 0
        ? call.input
        : operands.flatMap((path) => (path === '-' ? call.input : (call.textOf(path) ?? unknown(`$(cat ${path})`))));
  },
  'head tail uniq cut rev base64 xxd od hexdump strings fold column paste envsubst': (call) =>
    filter(call, parseArguments(call.args, call.name === 'base64' ? '-w' : '-n -c -d -f -w').operands),
  tr: (call) => filter(call, []),
  sort: (call) => {
    const args = parseArguments(call.args, '-o -k -t');
    for (const path of args.values('-o --output')) call.write(path);
    filter(call, args.operands);
  },
  'diff cmp comm': (call) => {
    const args = parseArguments(call.args, '-x');
    for (const path of args.operands) call.read(path, args.has('-r'));
  },
  'tee sponge': (call) => {
    const { operands } = parseArguments(call.args);
    for (const path of operands) call.write(path, { adds: call.input.join('\n') });
    if (operands.length > 0) call.shell.reveal(call.input);
    call.output = call.input;
  },
  'sed gsed': (call) => {
    // On macOS `-i` takes its ending as an argument of its own.
    const given = call.args.filter((arg, index) => !(call.args[index - 1] === '-i' && /^(\.\w+)?$/.test(arg)));
    const inPlace = given.some((arg) => /^-[nErsuz]*i|^--in-place/.test(arg));
    const args = parseArguments(
      given.filter((arg) => !/^-i./.test(arg)),
      '-e -f --expression --file',
    );
    const scripts = args.has('-e -f --expression --file') ? args.values('-e --expression') : args.operands.splice(0, 1);
    editOrFilter(call, args.operands, inPlace, scripts.join('\n'));
  },
  'awk gawk mawk': (call) => {
    const args = parseArguments(call.args, '-F -v -f -i');
    const [program = ''] = args.has('-f') ? [] : args.operands.splice(0, 1);
    for (const [, command = ''] of program.matchAll(/\bsystem\("([^"]*)"\)/g)) call.script(command);
    for (const [, path = ''] of program.matchAll(/\bprint[^;}>]{0,200}>>?\s*"([^"]+)"/g)) call.write(path);
    editOrFilter(call, args.operands, args.value('-i') === 'inplace', program);
  },
  'jq yq': (call) => {
    const args = parseArguments(call.args);
    const [program = '', ...paths] = args.operands.filter((arg) => !/^(e|eval)$/.test(arg));
    editOrFilter(call, paths, call.name === 'yq' && args.has('-i --inplace'), program);
  },
  sd: (call) => {
    const [, replacement = '', ...paths] = parseArguments(call.args, '-f -n').operands;
    editOrFilter(call, paths, true, replacement);
  },
  'ed ex vi vim nvim nano emacs dos2unix unix2dos': (call) =>
    editOrFilter(
      call,
      parseArguments(call.args, '-c').operands.filter((arg) => !arg.startsWith('+')),
      true,
      call.input.join('\n'),
    ),
};

export function editOrFilter(call: Call, paths: string[], inPlace: boolean, adds: string): void {
  if (inPlace) for (const path of paths) call.write(path, { adds });
  else filter(call, paths);
}

/** Prints some part of its files or its input. Of a list of paths, only the folders stay known. */
export function filter(call: Call, paths: string[]): void {
  for (const path of paths) call.read(path);
  if (paths.some((path) => call.textOf(path) === DOWNLOADED)) call.output = [DOWNLOADED];
  if (paths.length > 0 || call.input.length === 0) return;
  const rewrites = /^(sed|awk|gawk|cut|tr|jq|yq|base64|rev|xxd)$/.test(call.name);
  call.output = call.input.map((line) =>
    rewrites && (line === ENVIRONMENT || !hasUnknown(line)) && !line.includes('*')
      ? unknown()
      : line.replace(/\*[^]*/, unknown()),
  );
}
