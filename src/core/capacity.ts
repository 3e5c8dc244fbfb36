/** Why a call gave no reply. */
export interface Fault {
  /**
   * - `rate`, `usage`: a limit to wait out.
   * - `transient`, `silent`: worth a few more tries.
   * - `offline`: the service cannot be reached, which often lasts minutes.
   * - `auth`, `model`, `fatal`: trying again cannot help.
   */
  kind: 'rate' | 'usage' | 'transient' | 'silent' | 'offline' | 'auth' | 'model' | 'fatal';
  message: string;
  retryAfterMs?: number;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const MAX_RETRIES = 3;
/** About a quarter of an hour in all. */
const MAX_OFFLINE_RETRIES = 8;

/**
 * How long to wait before the next try, or undefined to give up.
 * @param tries How often this kind of fault has ended the call so far, from 1.
 * @param jitter From 0 to 1.
 */
export function retryDelay(fault: Fault, tries: number, jitter: number): number | undefined {
  const doubling = (first: number, last: number): number => Math.min(first * 2 ** (tries - 1), last);
  switch (fault.kind) {
    case 'rate':
      return Math.max(fault.retryAfterMs ?? doubling(15 * SECOND, 5 * MINUTE), SECOND);
    case 'usage':
      return doubling(2 * MINUTE, 10 * MINUTE);
    case 'transient':
      return tries > MAX_RETRIES ? undefined : doubling(SECOND, MINUTE) * (1 + jitter);
    case 'offline':
      return tries > MAX_OFFLINE_RETRIES ? undefined : doubling(3 * SECOND, 5 * MINUTE) * (1 + jitter);
    case 'silent':
      return tries > MAX_RETRIES ? undefined : 0;
    case 'auth':
    case 'model':
    case 'fatal':
      return undefined;
  }
}
