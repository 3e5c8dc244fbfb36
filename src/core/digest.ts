import { createHash } from 'node:crypto';

/** The start of a text's SHA-256, in hex. */
export function digest(text: string, length = 16): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}
