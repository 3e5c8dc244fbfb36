import type { Fault } from '../core/capacity.ts';
import { LoopError } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import { oneLine } from '../core/text.ts';

/** A real error of an agent. Never the text of a reply, which may talk of limits without having met one. */
export interface AgentError {
  message: string;
  name?: string;
  code?: string;
  status?: number;
  retryAfterMs?: number;
}

export type Phrases = Pick<Settings, 'rate_limit_phrases' | 'usage_limit_phrases'>;

/** Says what kind of fault an error is. What it does not know is transient, so it costs a few tries at most. */
export function classify(error: AgentError, phrases: Phrases): Fault {
  const message = oneLine(error.message, 600) || 'The agent failed and gave no reason.';
  const retryAfterMs = error.retryAfterMs ?? statedWait(error.message);
  const kind = kindOf(error, phrases, retryAfterMs !== undefined);
  if (kind === 'offline') return { kind, message: `${message.replace(/\.$/, '')}. Check the network and any proxy.` };
  return kind === 'rate' && retryAfterMs !== undefined ? { kind, message, retryAfterMs } : { kind, message };
}

/** A fault, thrown. A face can show it like any LoopError, and the engine can ask whether waiting would help. */
export class FaultError extends LoopError {
  readonly fault: Fault;

  constructor(fault: Fault) {
    super(fault.kind === 'auth' ? 'auth' : fault.kind === 'model' ? 'input' : 'failure', fault.message, {
      fix: fault.kind === 'model' ? 'model' : undefined,
    });
    this.fault = fault;
  }
}

/** The fault that a step of a call threw. Any other error is not the agent's doing, and is thrown on. */
export function faultOf(error: unknown): Fault {
  if (error instanceof FaultError) return error.fault;
  if (error instanceof LoopError) return { kind: 'fatal', message: error.message };
  throw error;
}

// These match lower-case words with single spaces, so `usage_limit_exceeded` and `RateLimitError` match too.
const USAGE = anyOf(
  /\b(usage|spend(ing)?|billing|budget|credit|plan|daily|weekly|monthly|session|hour) (hard )?(limit|cap)/,
  /\bout of (\w+ )?(usage|credits?|quota|requests)/,
  /\b(insufficient|not enough|no remaining) (credits?|quota|funds|balance)/,
  /\b(exceeded|exhausted) (\w+ ){0,2}(quota|credits)|(?<!disk )\bquota (\w+ ){0,2}(exceeded|exhausted)/,
  /\b(credit balance|on demand usage|usage pricing|usage based pricing|payment required|unpaid invoice)/,
  /\bupgrade (required|to pro|your plan)|\bpro user only/,
);
const RATE = anyOf(/\brate ?limit|\btoo many (concurrent )?requests|\bthrottl/, status(429), /\bper minute\b/);
const CAPACITY = anyOf(/\boverloaded|\bhigh (demand|load)|\b(at|over) capacity/, status(529));
const SOME_LIMIT = /\bresource ?exhausted|\b(hit|reached|exceeded) (your|the) (\w+ )?limit|\blimit (reached|exceeded)/;
const TOO_LONG = anyOf(
  /\bcontext (length|window|limit)|\btoken limit/,
  /\b(prompt|input|conversation|context|request) (is )?too (long|large)/,
);
const AUTH = anyOf(
  /\bunauthenticated|\bunauthori[sz]ed|\bnot (logged|signed) in|\bauthentication (error|failed|required)/,
  /\b(invalid|incorrect|missing|expired|revoked|bad) (\w+ )?api key/,
  /\bapi key (is |was |has )?(required|invalid|expired|missing|not valid|not set)/,
  status(401),
);
const MODEL = anyOf(
  /\b(unknown|invalid|unsupported|bad) model|\bcannot use this model|\bllm provider not provided/,
  /\bmodel (\S+ ){0,6}(not found|does not exist|not (supported|valid|available (for|in|on|to)))/,
);
const OFFLINE = anyOf(
  /\b(enotfound|eai again|enetunreach|enetdown|ehostunreach)\b/,
  /\b(network request|fetch) failed|\bnetwork is unreachable|\bcould not resolve host/,
);

function kindOf(error: AgentError, phrases: Phrases, statesWait: boolean): Fault['kind'] {
  if (error.status === 401 || error.name === 'AuthenticationError') return 'auth';
  if (error.status === 402) return 'usage';

  const text = words(`${error.code ?? ''} ${error.message}`);
  const has = (phrase: string): boolean => error.message.toLowerCase().includes(phrase.toLowerCase());
  if (phrases.usage_limit_phrases.some(has) || USAGE.test(text)) return 'usage';
  if (phrases.rate_limit_phrases.some(has) || RATE.test(text) || CAPACITY.test(text)) return 'rate';
  // A fresh call starts with an empty context.
  if (TOO_LONG.test(text)) return 'transient';
  // A limit that names no wait could be of either kind, and exhausted usage must not be hammered.
  if (error.status === 429 || error.name === 'RateLimitError' || SOME_LIMIT.test(text)) {
    return statesWait ? 'rate' : 'usage';
  }
  if (AUTH.test(text)) return 'auth';
  if (MODEL.test(text)) return 'model';
  if (OFFLINE.test(text)) return 'offline';
  return error.name === 'ConfigurationError' ? 'fatal' : 'transient';
}

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|millisecond|s|sec|second|m|min|minute|h|hr|hour)s?(?![a-z])/g;
const WAIT = new RegExp(
  `(?:again|retry(?:ing)?|resets?|wait)(?:[ -](?:in|after|for))?:? (?:about )?((?:${AMOUNT.source},? ?(?:and )?)+)`,
);

/** Reads "try again in 2 seconds", "retry after 1m30s" or "Retry-After: 20". */
function statedWait(message: string): number | undefined {
  const text = message.toLowerCase();
  const amounts = WAIT.exec(text)?.[1] ?? /retry-after:? (\d+)\b/.exec(text)?.[1]?.concat('s');
  if (amounts === undefined) return undefined;
  const parts = [...amounts.matchAll(AMOUNT)].map(([, count, unit = '']) => Number(count) * unitMs(unit));
  return Math.ceil(parts.reduce((sum, ms) => sum + ms, 0));
}

function unitMs(unit: string): number {
  if (/^(ms|milli)/.test(unit)) return UNIT_MS.ms;
  return unit.startsWith('s') ? UNIT_MS.s : unit.startsWith('m') ? UNIT_MS.m : UNIT_MS.h;
}

function words(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ');
}

/** A bare number could be a line of a stack trace. */
function status(code: number): RegExp {
  return new RegExp(`\\b(http|status|code|error) ${code}\\b`);
}

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join('|'));
}
