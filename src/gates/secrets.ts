import { unique } from '../core/text.ts';
import { findSecrets } from './secret-scan.ts';

/** The kinds of secret that `after` holds and `before` does not, such as "GitHub token". Never their values. */
export async function addedSecrets(path: string, before: string, after: string): Promise<string[]> {
  if (before === after) return [];
  const found = await findSecrets(after, path);
  if (found.length === 0) return [];
  const known = new Set((await findSecrets(before, path)).map(({ identity }) => identity));
  return unique(found.filter(({ identity }) => !known.has(identity)).map(({ kind }) => kind));
}

/** `text` with each secret replaced by the name of its kind. */
export async function redact(text: string): Promise<string> {
  let redacted = '';
  let position = 0;
  // A log may quote any file, and under this name the rule for npm's tokens applies too.
  for (const { kind, start, end } of await findSecrets(text, '.npmrc')) {
    if (start >= position) redacted += `${text.slice(position, start)}[redacted ${kind}]`;
    position = Math.max(position, end);
  }
  return redacted + text.slice(position);
}
