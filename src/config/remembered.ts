import { join } from 'node:path';
import type * as z from 'zod';
import { readIfPresent } from '../system/files.ts';
import { projectDataFolder } from '../system/paths.ts';
import { saveFile } from './saving.ts';

export interface Remembered<T> {
  /** Undefined when nothing is remembered, or the record is damaged: the user is then simply asked again. */
  read(): T | undefined;
  write(value: T): void;
}

/** One thing that Loop remembers for this user and checkout. It lies outside the repository, so no clone brings it. */
export function remembered<T>(checkout: string, name: string, schema: z.ZodType<T>): Remembered<T> {
  const path = join(projectDataFolder(checkout), 'remembered', `${name}.json`);
  return {
    read(): T | undefined {
      try {
        return schema.parse(JSON.parse(readIfPresent(path) ?? ''));
      } catch {
        return undefined;
      }
    },
    write(value: T): void {
      saveFile(path, `${JSON.stringify(schema.parse(value), null, 2)}\n`, 0o600);
    },
  };
}
