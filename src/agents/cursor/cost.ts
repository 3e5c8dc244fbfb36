import { setTimeout as sleep } from 'node:timers/promises';
import type { Bill } from './protocol.ts';

const POLL_MS = 400;

/**
 * What a call cost, or null if that is not known within `limitMs`. Cursor books usage with a delay, and until then
 * reports too little, or zero. So a bill counts only once it covers the tokens that the call was seen to produce.
 */
export async function settledCost(
  fetchBill: (limitMs: number) => Promise<Bill>,
  outputTokensSeen: number,
  limitMs: number,
  signal: AbortSignal,
): Promise<number | null> {
  const deadline = Date.now() + limitMs;
  try {
    for (;;) {
      const { cents, outputTokens } = await fetchBill(deadline - Date.now());
      if (cents !== null && outputTokens >= Math.max(outputTokensSeen, 1)) return cents;
      if (outputTokensSeen === 0 || Date.now() + POLL_MS >= deadline) return null;
      await sleep(POLL_MS, undefined, { signal });
    }
  } catch {
    return null;
  }
}
