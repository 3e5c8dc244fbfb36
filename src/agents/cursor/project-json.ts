import { existsSync } from 'node:fs';
import type * as z from 'zod';
import { messageOf } from '../../core/errors.ts';
import { readUserFile } from '../../system/files.ts';
import { parseJsonc } from '../../system/jsonc.ts';

/** One of the project's files for Cursor, as people save it: with a BOM, comments or trailing commas. */
export function readProjectJson<T>(path: string, schema: z.ZodType<T>): { value: T } | { problem: string } | undefined {
  if (!existsSync(path)) return undefined;
  let text: string;
  try {
    text = readUserFile(path);
  } catch (error) {
    return { problem: messageOf(error).replace(/\.$/, '') };
  }
  const { value, fault } = parseJsonc(text);
  if (fault) return { problem: `it is not JSON (${fault.what} in line ${fault.line})` };
  const { data, error } = schema.safeParse(value ?? {});
  return error
    ? { problem: error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ') }
    : { value: data };
}
