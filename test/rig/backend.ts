import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { Account, type Answer, type Model, ok } from './backend/account.ts';
import { failureTrailer } from './backend/failures.ts';
import { Stream, StreamClosed } from './backend/stream.ts';
import { playTurn, type Turn } from './backend/turn.ts';
import { decode, FRAME_HEAD_BYTES } from './backend/wire.ts';

export { FAILURES } from './backend/failures.ts';
export type { Turn };

export interface BackendOptions {
  /** Plays the model. It is called once for each attempt, so again whenever the SDK retries. */
  onTurn: (turn: Turn) => unknown;
  /** Sees each request first, and may answer in the stand-in's place. */
  onRequest?: (request: { method: string | undefined; path: string }) => Answer | void | Promise<Answer | void>;
  apiKey?: string;
  models?: Model[];
  heartbeatMs?: number;
}

export interface Backend {
  url: string;
  /** For the SDK's process. The SDK reads these when it is imported. */
  env: { CURSOR_BACKEND_URL: string; CURSOR_WEBSITE_URL: string; CURSOR_API_KEY: string };
  /** The path of every request so far. */
  requests: string[];
  /** What `onTurn` has thrown. */
  scriptErrors: unknown[];
  close: () => Promise<void>;
}

/**
 * A stand-in for Cursor's backend, on loopback. The real SDK talks to it and runs its real tools, hooks and rule
 * loader. Only the model is replaced, by `onTurn`.
 */
export async function startBackend(options: BackendOptions): Promise<Backend> {
  const { onTurn, onRequest, apiKey = 'standin-key', models = ['standin-model'], heartbeatMs = 5000 } = options;
  const account = new Account(apiKey, models);
  const streams = new Map<string, Stream>();
  const finished = new Set<string>();
  const requests: string[] = [];
  const scriptErrors: unknown[] = [];

  /** A turn's first post may arrive before the request for its stream. */
  function streamFor(id: string): Stream {
    const stream = streams.get(id) ?? new Stream();
    streams.set(id, stream);
    return stream;
  }

  function append(body: Buffer): Answer {
    const { requestId, seqno = 0, hex = '', binary = Buffer.from(hex, 'hex') } = decode('BidiAppend', body);
    const id = requestId.requestId;
    // Follow-up turns of one send use its id again, and count from 0.
    const late = seqno > 0 && finished.has(id) && !streams.has(id);
    if (!late) streamFor(id).append(seqno, decode('ClientMessage', binary));
    return ok(Buffer.alloc(0));
  }

  async function serveTurn({ headers }: IncomingMessage, body: Buffer, response: ServerResponse): Promise<void> {
    const { requestId } = decode('BidiRequestId', body.subarray(FRAME_HEAD_BYTES));
    const stream = streamFor(requestId);
    try {
      const run = await stream.attach(response);
      await playTurn({ stream, run, headers, heartbeatMs, ledger: account.ledger }, onTurn);
    } catch (error) {
      if (error instanceof StreamClosed) return;
      scriptErrors.push(error);
      const failure = { status: 'failed_precondition', code: 'CUSTOM_MESSAGE', retryable: false };
      stream.end(failureTrailer({ ...failure, title: 'Stand-in script failed:', detail: String(error) }));
    } finally {
      streams.delete(requestId);
      finished.add(requestId);
    }
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const raw = await buffer(request);
    const body = request.headers['content-encoding'] === 'gzip' ? gunzipSync(raw) : raw;
    const url = new URL(request.url ?? '/', 'http://127.0.0.1');
    const path = url.pathname;
    requests.push(path);

    const early = (await onRequest?.({ method: request.method, path })) ?? account.answerSignIn(url, body);
    if (early) return reply(response, early);
    if (!account.admits(request.headers.authorization)) {
      return reply(response, { status: 401, body: { code: 'unauthenticated', message: 'Invalid API key' } });
    }
    if (path === '/agent.v1.AgentService/RunSSE') return serveTurn(request, body, response);
    if (path === '/aiserver.v1.BidiService/BidiAppend') return reply(response, append(body));
    return reply(response, account.answer(url) ?? defaultAnswer(request, path));
  }

  const server = createServer((request, response) => void serve(request, response).catch(() => response.destroy()));
  // Never close a socket that the SDK is about to use again.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: { CURSOR_BACKEND_URL: url, CURSOR_WEBSITE_URL: url, CURSOR_API_KEY: apiKey },
    requests,
    scriptErrors,
    async close() {
      for (const stream of streams.values()) stream.destroy();
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

/** For feature gates, analytics, privacy mode and team settings, an empty answer means "the defaults". */
function defaultAnswer({ headers }: IncomingMessage, path: string): Answer {
  if (path.startsWith('/aiserver.v1.'))
    return ok(headers['content-type'] === 'application/json' ? {} : Buffer.alloc(0));
  return { status: 404, body: { code: 'not_found', message: `The stand-in does not serve ${path}.` } };
}

function reply(response: ServerResponse, { status, body, headers }: Answer): void {
  const send = (type: string, payload: string | Buffer): void =>
    void response.writeHead(status, { 'content-type': type, ...headers }).end(payload);
  if (Buffer.isBuffer(body)) send('application/proto', body);
  else if (typeof body === 'string') send('text/plain', body);
  else send('application/json', JSON.stringify(body));
}
