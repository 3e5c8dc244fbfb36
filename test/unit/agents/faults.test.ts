import assert from 'node:assert/strict';
import { type AgentError, classify } from '../../../src/agents/faults.ts';

const PHRASES = { rate_limit_phrases: ['Einen Moment'], usage_limit_phrases: ['Guthaben (leer)'] };

const KINDS: Record<string, (string | AgentError)[]> = {
  usage: [
    "You're out of usage. Switch to Auto, or ask your admin to increase your limit to continue.",
    "You've hit your usage limit. It will reset when your monthly cycle ends on 3/4. Try again in 5 minutes.",
    'usage_limit_exceeded',
    'On-demand usage is required',
    'RateLimitError: You exceeded your current quota, please check your plan and billing details.',
    'Your credit balance is too low to access the API.',
    '5-hour limit reached ∙ resets 3pm',
    'Ihr guthaben (leer)',
    { message: 'Nope', status: 402 },
    { message: 'Nope', code: 'PRO_USER_USAGE_LIMIT' },
    // Each of these could be either.
    '[resource_exhausted] Error',
    "You've hit your limit",
    { message: 'Nope', name: 'RateLimitError', status: 429 },
  ],
  rate: [
    'Rate limit exceeded',
    'User API Key Rate Limit Exceeded',
    'Too Many Requests',
    'HTTP 429',
    'litellm.RateLimitError: rate_limit_error',
    'The model is overloaded',
    'einen moment, bitte',
    '[resource_exhausted] Try again in 5s',
    { message: 'Nope', status: 429, retryAfterMs: 0 },
  ],
  auth: [
    'Not logged in.',
    '[unauthenticated] Error',
    'Invalid User API Key',
    'litellm.AuthenticationError: Incorrect API key provided',
    { message: 'rate limit', status: 401 },
    { message: 'Nope', name: 'ConfigurationError', code: 'unauthenticated' },
  ],
  model: [
    'Unknown model.',
    'The model `gpt-0.5-mini` does not exist',
    'This model is not available in your region',
    { message: 'Cannot use this model: x. Available models: y', name: 'ConfigurationError' },
  ],
  fatal: [{ message: 'Unknown tool "x"', name: 'ConfigurationError' }],
  offline: ['Network request failed', 'getaddrinfo EAI_AGAIN api.example.com', { message: 'No', code: 'ENETUNREACH' }],
  transient: [
    '',
    'Connection failed repeatedly',
    '[unavailable] Service unavailable.',
    'The model is not available right now',
    'prompt is too long: 210000 tokens',
    'Context limit exceeded',
    { message: 'maximum context length exceeded', name: 'ConfigurationError', status: 400 },
    'TypeError: x is undefined\n    at run (agent.js:429:401)',
    'EDQUOT: disk quota exceeded, write',
  ],
};

describe('an error', () => {
  for (const [kind, errors] of Object.entries(KINDS)) {
    for (const error of errors) {
      it(`is ${kind}: ${JSON.stringify(error)}`, () => {
        assert.equal(classify(typeof error === 'string' ? { message: error } : error, PHRASES).kind, kind);
      });
    }
  }

  for (const [wait, ms] of [
    ['Try again in 2 seconds.', 2000],
    ['retry after 1m30s', 90_000],
    ['Please try again in 1.5s', 1500],
    ['try again in 250ms', 250],
    ['Resets in 1 hour, 2 minutes and 3 seconds', 3_723_000],
    ['Retry-After: 20', 20_000],
    ['Retry-After: 2 minutes', 120_000],
    ['You may send 60 requests in 1 minute', undefined],
    ['Try again in 5 months', undefined],
  ] as const) {
    it(`states a wait of ${ms} ms: ${wait}`, () => {
      assert.equal(classify({ message: `Rate limit exceeded. ${wait}` }, PHRASES).retryAfterMs, ms);
    });
  }
});
