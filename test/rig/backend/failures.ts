import { encode } from './wire.ts';

export interface Failure {
  /** Connect's status. */
  status?: string;
  /** A name from `ErrorDetails.Code` in agent.proto. */
  code?: string;
  title?: string;
  detail?: string;
  retryable?: boolean;
  retryAfterSeconds?: number;
  info?: Record<string, string>;
}

/** The codes are the SDK's. The wording, and the status that the real service pairs with each, are guesses. */
export const FAILURES = {
  rateLimit: { status: 'resource_exhausted', code: 'RATE_LIMITED', title: 'Rate limited.' },
  usageExhausted: { status: 'resource_exhausted', code: 'PRO_USER_USAGE_LIMIT', title: 'Usage limit reached.' },
  auth: { status: 'unauthenticated', code: 'NOT_LOGGED_IN', title: 'Not logged in.' },
  badModel: { status: 'invalid_argument', code: 'BAD_MODEL_NAME', title: 'Unknown model.', retryable: false },
  unavailable: { status: 'unavailable', title: 'Service unavailable.' },
} satisfies Record<string, Failure>;

/** The last frame of a stream that ends in `failure`. */
export function failureTrailer(failure: Failure): object {
  const { status = 'unknown', code, title = '', detail, retryable, retryAfterSeconds, info } = failure;
  const details = { title, detail, isRetryable: retryable, additionalInfo: info };
  const value = encode('ErrorDetails', { error: code, details }).toString('base64');
  return {
    error: { code: status, message: title, details: code && [{ type: 'aiserver.v1.ErrorDetails', value }] },
    metadata: retryAfterSeconds ? { 'retry-after': [String(retryAfterSeconds)] } : undefined,
  };
}
