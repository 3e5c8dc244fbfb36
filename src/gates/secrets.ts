import { unique } from '../core/text.ts';
import { secretsInEnvironment } from './credentials.ts';
import { findSecrets } from './secret-scan.ts';

const AFTER_HEADER = /(?<=\b(?:authorization\W{1,5}(?:bearer|basic|token) |x-api-key\W{1,5}))/;
const GENERATED = /(?![\w-]{0,40}(?:test|fake|mock|dummy|invalid))(?=[a-z._-]{0,40}\d)[\w.+/=-]{24,}/;

/** Test data and public configuration hold these too, so they may go into a file. A log is no place for them. */
const LIKELY_SECRETS: [kind: string, pattern: RegExp][] = [
  ['credential', new RegExp(AFTER_HEADER.source + GENERATED.source, 'gi')],
  ['Google API key', /\bAIza[\w-]{35}/g],
  ['Stripe signing secret', /\bwhsec_[A-Za-z0-9]{32,}/g],
];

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
  redacted += text.slice(position);
  for (const [name, value] of secretsInEnvironment()) redacted = redacted.replaceAll(value, `[redacted ${name}]`);
  return LIKELY_SECRETS.reduce((rest, [kind, pattern]) => rest.replace(pattern, `[redacted ${kind}]`), redacted);
}
