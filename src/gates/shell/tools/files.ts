import { basename, dirname } from 'node:path';
import { type Arguments, parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { isPattern } from '../patterns.ts';
import { statsOf } from '../real-path.ts';
import { hasUnknown, unknown } from '../unknown.ts';

export const FILE_TOOLS: Tools = {
  rm: (call) => {
    const args = parseArguments(call.args);
    for (const path of args.operands) call.delete(path, { deep: args.has('-r -R --recursive') });
    if (args.operands.some((path) => path.includes('.tfstate'))) call.risk('infrastructure');
  },
  'rimraf del-cli del trash trash-put premove srm': (call) => {
    for (const path of parseArguments(call.args).operands) call.delete(path, { deep: true });
  },
  'rmdir unlink shred': (call) => {
    for (const path of parseArguments(call.args, '-n -s').operands) call.delete(path);
  },
  'mkdir mkdirp make-dir mkfifo': (call) => {
    for (const path of parseArguments(call.args, '-m').operands) call.write(path, { by: 'neutral' });
  },
  'touch truncate': (call) => {
    for (const path of parseArguments(call.args, '-d -t -r -s').operands) call.write(path);
  },
  'cp ditto ncp cpy copyfiles': (call) => {
    const args = parseArguments(call.args, '-t -S');
    const deep = call.name !== 'cp' || args.has('-r -R -a --recursive --archive');
    for (const [source, target] of transfers(call, args)) copy(call, source, target, deep);
  },
  install: (call) => {
    const args = parseArguments(call.args, '-t -m -o -g');
    if (args.has('-d')) for (const path of args.operands) call.write(path, { by: 'neutral' });
    else for (const [source, target] of transfers(call, args)) copy(call, source, target, false);
  },
  mv: (call) => {
    for (const [source, target] of transfers(call, parseArguments(call.args, '-t -S'))) {
      copy(call, source, target, true);
      call.delete(source, { deep: !hasUnknown(source) && !statsOf(call.resolve(source))?.isFile() });
    }
  },
  ln: (call) => {
    const args = parseArguments(call.args, '-t -S');
    if (args.operands.length === 1 && !args.has('-t')) args.operands.push('.');
    for (const [source, name] of transfers(call, args)) {
      call.write(name, { keepLastLink: true });
      const link = call.shell.resolve(name, call.cwd, true);
      const target = call.shell.resolve(
        source,
        args.has('-s --symbolic') && !args.has('-r') ? dirname(link) : call.cwd,
      );
      if (!hasUnknown(target)) call.shell.links.set(link, target);
    }
  },
  'chmod chown chgrp chattr chflags setfacl': (call) => {
    // In `chmod -x file` the mode looks like a flag.
    const [mode = '', ...paths] = call.args.filter((arg) => !/^-(-.*|[RvfhcHLPm]+)$/.test(arg));
    const deep = parseArguments(call.args).has('-R --recursive');
    if (/^([ugoa]*\+[rwx]*s|0?[246][0-7]{3}$|root\b)/.test(mode)) call.risk('privilege');
    // `chmod -R u+w .` is not aimed at Loop's files, although it passes them.
    for (const path of paths)
      call.write(path, { deep: deep && call.resolve(path) !== call.shell.places.cwd, by: 'neutral' });
  },
  xattr: (call) => {
    const args = parseArguments(call.args);
    if (args.has('-d -w -c')) call.write(args.operands.at(-1) ?? '', { by: 'neutral' });
  },
  dd: (call) => {
    for (const arg of call.args) {
      if (arg.startsWith('if=')) call.read(arg.slice(3));
      if (arg.startsWith('of=')) call.write(arg.slice(3));
    }
  },
  patch: (call) => {
    const args = parseArguments(call.args, '-d -i -o -p --directory');
    call.moveTo(args.value('-d --directory'));
    if (!args.has('--dry-run')) writePatched(call, args.value('-o') ?? args.operands[0]);
  },
};

/** Notes the files that a patch on standard input names. */
export function writePatched(call: Call, file?: string): void {
  const adds = call.input.join('\n').replace(/^-.*\n/gm, '');
  const named = [...adds.matchAll(/^\+\+\+ (?:b\/)?(\S+)/gm)].map(([, path = '']) => path);
  for (const path of file ? [file] : named) call.write(path, { adds });
  if (!file && named.length === 0) call.write('.', { by: 'neutral' });
}

function copy(call: Call, source: string, target: string, deep: boolean): void {
  call.read(source, deep);
  // What a wildcard or `folder/.` matches is not known, so only the folder that receives it is.
  if (isPattern(basename(source)) || basename(source) === '.')
    call.write(`${isPattern(target) ? dirname(target) : target}/${unknown()}`);
  else call.write(target, { adds: call.textOf(source) });
}

/** Each source, and the path that it gets. */
function transfers(call: Call, args: Arguments): [source: string, target: string][] {
  const folder = args.value('-t --target-directory');
  const target = folder ?? args.operands.at(-1) ?? '';
  const sources = folder ? args.operands : args.operands.slice(0, -1);
  const isFolder =
    folder || sources.length > 1 || /(^|[\\/])\.{0,2}$/.test(target) || statsOf(call.resolve(target))?.isDirectory();
  const intoFolder = (source: string): boolean =>
    !args.has(call.name === 'ln' ? '-T -n' : '-T') && Boolean(isFolder || isPattern(basename(source)));
  return sources.map((source) => [
    source,
    intoFolder(source) ? `${target}/${basename(source.replaceAll('\\', '/'))}` : target,
  ]);
}
