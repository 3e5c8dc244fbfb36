import { oneLine } from '../../core/text.ts';

/** Marks text that only running the command would tell. A label for the reader follows it. */
const MARK = '\uE000';
/** Further marks a value that is a credential. */
const SECRET_MARK = '\uE001';

export function unknown(label = '…'): string {
  return `${MARK}${label}`;
}

export function unknownSecret(label: string): string {
  return `${MARK}${SECRET_MARK}${label}`;
}

/** What a download prints. It keeps this value through pipes, variables and files. */
export const DOWNLOADED = unknown('(download)');

/** What `env` and its kin print. */
export const ENVIRONMENT = unknown('(environment)');

export function hasUnknown(text: string): boolean {
  return text.includes(MARK);
}

export function startsUnknown(text: string): boolean {
  return text.startsWith(MARK);
}

export function hasSecret(text: string): boolean {
  return text.includes(SECRET_MARK);
}

export function unmarked(text: string): string {
  return text.replaceAll(MARK, '').replaceAll(SECRET_MARK, '');
}

/** For a reason that the agent and the user read. */
export function shown(text: string): string {
  return oneLine(unmarked(text));
}
