import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, LoopError } from '../core/errors.ts';

const MAX_USER_FILE_BYTES = 1_000_000;

/** Undefined when there is no such file. */
export function readIfPresent(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** None when there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

/** Reads a file that a person wrote: a spec, a plan or a configuration. */
export function readUserFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new LoopError('input', `There is no file ${path}.`);
  if (stats.size > MAX_USER_FILE_BYTES) throw new LoopError('input', `${path} is too large: the limit is 1 MB.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (cause) {
    if (cause instanceof TypeError) throw new LoopError('input', `${path} is not UTF-8 text. Save it as UTF-8.`);
    throw cause;
  }
}

/** Writes the whole file or nothing, and makes its folder. */
export function writeWhole(path: string, data: string | Buffer, options?: { mode?: number; fsync?: boolean }): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, data, options);
}
