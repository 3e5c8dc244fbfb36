import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, LoopError, messageOf } from '../core/errors.ts';
import { writeWhole } from '../system/files.ts';
import { isWithin } from '../system/paths.ts';

/** Writes a file, or tells the user which one it could not write. */
export function saveFile(path: string, text: string, mode?: number): void {
  try {
    writeWhole(path, text, { mode });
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
