import { existsSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, LoopError, messageOf } from '../core/errors.ts';
import { isWithin } from '../system/paths.ts';

/** Writes the whole file or nothing, and makes its folder. */
export function saveFile(path: string, text: string, mode?: number): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text, { mode });
  } catch (cause) {
    throw new LoopError('failure', `Loop could not write ${path} (${codeOf(cause) ?? messageOf(cause)}).`, { cause });
  }
}

/** Whether a write to `path` would follow a link out of `folder`. A link to nothing counts as one that does. */
export function leadsOutOf(folder: string, path: string): boolean {
  if (existsSync(path)) return !isWithin(realpathSync.native(folder), realpathSync.native(path));
  return isLink(path) || leadsOutOf(folder, dirname(path));
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
