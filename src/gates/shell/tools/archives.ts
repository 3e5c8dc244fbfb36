import { parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { unknown } from '../unknown.ts';

export const ARCHIVE_TOOLS: Tools = {
  'tar bsdtar gtar': (call) => {
    const [first = '', ...rest] = call.args;
    const args = parseArguments(
      [first.startsWith('-') ? first : `-${first}`, ...rest],
      '-f -C -T -X --file --directory --exclude',
    );
    const archive = args.value('-f --file');
    const creates = args.has('-c -r -u --create');
    if (archive && creates) call.write(archive, { by: 'program' });
    call.moveTo(args.value('-C --directory'));
    if (creates) for (const path of args.operands) call.read(path, true);
    if (args.has('--remove-files')) for (const path of args.operands) call.delete(path, { deep: true });
    if (args.has('-x --extract') && !args.has('-O')) writeInto(call, '.');
  },
  zip: (call) => {
    const [archive = '', ...paths] = parseArguments(call.args, '-x -i').operands;
    call.write(archive, { by: 'program' });
    for (const path of paths) call.read(path, true);
  },
  unzip: (call) => {
    const args = parseArguments(call.args, '-d');
    if (!args.has('-l -p -t -Z')) writeInto(call, args.value('-d') ?? '.');
  },
  '7z 7za': (call) => {
    const [verb, archive = '', ...paths] = parseArguments(call.args).operands;
    if (verb === 'x' || verb === 'e') writeInto(call, call.args.find((arg) => arg.startsWith('-o'))?.slice(2) ?? '.');
    if (verb !== 'a') return;
    call.write(archive, { by: 'program' });
    for (const path of paths) call.read(path, true);
  },
  'gzip gunzip bzip2 bunzip2 xz unxz zstd': (call) => {
    const args = parseArguments(call.args);
    for (const path of args.operands) {
      call.read(path);
      if (!args.has('-c -l -t --stdout')) call.write(path, { by: 'program' });
    }
  },
};

/** A program puts files of its own choosing in a folder. */
export function writeInto(call: Call, folder: string): void {
  call.write(`${folder}/${unknown()}`, { by: 'program' });
}
