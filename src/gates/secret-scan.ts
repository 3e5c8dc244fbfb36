import { type Match, matchSecrets } from './secret-rules.ts';

export interface Secret extends Match {
  /** Equal for one secret however its lines are ended, quoted or indented. */
  identity: string;
}

interface Span {
  start: number;
  end: number;
}

// Every kind of secret holds a long unbroken token, or follows a user's name in a URL.
const SUSPECT = /(?<![\w+/=-])[\w+/=-]{24}[\w+/=-]*|:\/\/[^\s/@]{1,300}@|_authToken=/g;
const CONTEXT_BEFORE = 100;
const CONTEXT_AFTER = 130;
// secretlint compares its findings in pairs, so it gets the text in batches. They overlap by the longest key.
const BATCH = 48_000;
const OVERLAP = 13_000;

/** The secrets in `text`, in order. Only the text around suspect tokens is put to the rules, which keeps this quick. */
export async function findSecrets(text: string, path: string): Promise<Secret[]> {
  const secrets: Secret[] = [];
  for (const spans of inBatches(suspectSpans(text))) {
    const excerpt = spans.map(({ start, end }) => text.slice(start, end)).join('\n');
    for (const { kind, start, end } of await matchSecrets(excerpt, path)) {
      const identity = excerpt.slice(start, end).replace(/\\[rn]|[^\p{L}\p{N}]/gu, '');
      secrets.push({ kind, identity, start: positionInText(spans, start), end: positionInText(spans, end) });
    }
  }
  return secrets.sort((a, b) => a.start - b.start || b.end - a.end);
}

function suspectSpans(text: string): Span[] {
  const spans: Span[] = [];
  for (const { index, 0: token } of text.matchAll(SUSPECT)) {
    const start = Math.max(0, index - CONTEXT_BEFORE);
    const end = Math.min(text.length, index + token.length + CONTEXT_AFTER);
    const last = spans.at(-1);
    if (last && start <= last.end) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}

function* inBatches(spans: Span[]): Generator<Span[]> {
  let batch: Span[] = [];
  let size = 0;
  for (const span of spans) {
    for (let start = span.start, end = start; end < span.end; start = end - OVERLAP) {
      end = Math.min(span.end, start + BATCH);
      batch.push({ start, end });
      size += end - start;
      if (size < BATCH) continue;
      yield batch;
      batch = [];
      size = 0;
    }
  }
  if (batch.length > 0) yield batch;
}

function positionInText(spans: Span[], positionInExcerpt: number): number {
  let rest = positionInExcerpt;
  for (const { start, end } of spans) {
    if (rest <= end - start) return start + rest;
    rest -= end - start + 1;
  }
  return spans.at(-1)?.end ?? 0;
}
