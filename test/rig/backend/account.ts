import { randomUUID } from 'node:crypto';
import { type Charge, usageReport } from './ledger.ts';
import { encode } from './wire.ts';

/** A body that is a Buffer goes out as protobuf, a string as plain text, and anything else as JSON. */
export interface Answer {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

export type Model = string | ({ id: string } & Record<string, unknown>);

const EMAIL = 'dev@example.invalid';

/** The one user of the stand-in: their key, sign-in, models and bill. */
export class Account {
  readonly ledger: Charge[] = [];
  readonly #accessToken = `standin-token-${randomUUID()}`;
  readonly #finishedSignIns = new Set<string | null>();
  readonly #apiKey: string;
  readonly #models: Model[];

  constructor(apiKey: string, models: Model[]) {
    this.#apiKey = apiKey;
    this.#models = models;
  }

  /** Serves `Cursor.auth.login()`, which needs no key. A visit to its login URL stands for the user's consent. */
  answerSignIn(url: URL, body: Buffer): Answer | undefined {
    if (url.pathname === '/loginDeepControl') {
      this.#finishedSignIns.add(url.searchParams.get('uuid'));
      return ok('Signed in to the stand-in.');
    }
    if (url.pathname !== '/auth/poll') return undefined;
    const { uuid } = JSON.parse(body.toString()) as { uuid: string };
    // The SDK takes exactly these words to mean "not yet".
    if (!this.#finishedSignIns.has(uuid)) return { status: 404, body: 'Not found' };
    return ok({ accessToken: this.#accessToken, refreshToken: this.#accessToken });
  }

  admits(authorization: string | undefined): boolean {
    return [this.#apiKey, this.#accessToken].some((secret) => authorization === `Bearer ${secret}`);
  }

  answer({ pathname, searchParams }: URL): Answer | undefined {
    const agentId = /^\/v1\/agents\/([^/]+)\/usage$/.exec(pathname)?.[1];
    if (agentId) return ok(usageReport(this.ledger, decodeURIComponent(agentId), searchParams.get('runId')));
    switch (pathname) {
      case '/auth/exchange_user_api_key':
        return ok({ accessToken: this.#accessToken });
      case '/v1/me':
        return ok({ apiKeyName: 'stand-in', userId: 1, userEmail: EMAIL, createdAt: new Date(0).toISOString() });
      case '/v1/models':
        return ok({ items: this.#models.map((id) => (typeof id === 'string' ? { id, displayName: id } : id)) });
      case '/aiserver.v1.DashboardService/CreateUserApiKey':
        return ok(encode('CreatedKey', { apiKey: this.#apiKey }));
      case '/aiserver.v1.DashboardService/GetMe':
        return ok(encode('Me', { email: EMAIL }));
      default:
        return undefined;
    }
  }
}

export function ok(body: unknown): Answer {
  return { status: 200, body };
}
