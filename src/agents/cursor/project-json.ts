import { existsSync } from 'node:fs';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type * as z from 'zod';
import { messageOf } from '../../core/errors.ts';
import { readUserFile } from '../../system/files.ts';

/** One of the project's files for Cursor, as people save it: with a BOM, comments or trailing commas. */
export function readProjectJson<T>(path: string, schema: z.ZodType<T>): { value: T } | { problem: string } | undefined {
  if (!existsSync(path)) return undefined;
  let text: string;
  try {
    text = readUserFile(path);
  } catch (error) {
    return { problem: messageOf(error).replace(/\.$/, '') };
  }
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    return { problem: `it is not JSON (${printParseErrorCode(errors[0].error)} in line ${line})` };
  }
  const { data, error } = schema.safeParse(json ?? {});
  return error
    ? { problem: error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; ') }
    : { value: data };
}
