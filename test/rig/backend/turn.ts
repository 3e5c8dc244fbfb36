import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { FAILURES, type Failure, failureTrailer } from './failures.ts';
import { type Charge, sumTokens, type Usage } from './ledger.ts';
import { type Stream, StreamClosed } from './stream.ts';
import { execute, type Tools, toolsFor } from './tools.ts';
import { openTranscript } from './transcript.ts';
import type { Context, RunRequest } from './wire.ts';

/** What a scripted model is told, and what it can do. */
export interface Turn extends Tools {
  agentId: string;
  /** How many turns this agent has had before. */
  index: number;
  /** `user`, or `resume` when the SDK has reconnected after a checkpoint. */
  action: string;
  prompt: string;
  /** The SDK tells the type from the bytes. */
  images: { mimeType?: string }[];
  mode: string;
  model: string | undefined;
  modelParams: { id: string; value: string }[] | undefined;
  systemPrompt: string | undefined;
  subagentType: string | undefined;
  headers: IncomingHttpHeaders;
  /** The SDK only announces these two limits. The real service enforces them; the stand-in does not. */
  allowedTools: string[] | undefined;
  excludedTools: string[] | undefined;
  rules: { path: string; content: string; parseError?: string; kind?: string; globs?: string[] }[];
  hookSteps: string[];
  context: Context;
  /** Aborts when the run is cancelled or the stream ends. */
  signal: AbortSignal;

  /** The prompts of this agent's earlier turns. */
  history: () => Promise<string[]>;
  say: (text: string) => void;
  think: (text: string) => void;
  /** Reports one call of the model. The turn's total is their sum. */
  usage: (usage: Usage) => void;
  /** Accepts, and returns, whatever `run.steer()` has sent so far. */
  takeSteering: () => string[];
  /** Saves progress, as the end of a turn does. Before `drop`, it makes the SDK's retry a `resume`. */
  checkpoint: () => Promise<void>;
  /** Waits until the SDK gives up or cancels. With `heartbeats` the connection still looks healthy. */
  stall: (options?: { heartbeats?: boolean }) => Promise<never>;
  /** Cuts the connection. */
  drop: () => Promise<never>;
  fail: (failure: keyof typeof FAILURES | Failure, overrides?: Failure) => never;
}

interface Stage {
  stream: Stream;
  run: RunRequest;
  headers: IncomingHttpHeaders;
  heartbeatMs: number;
  ledger: Charge[];
}

export async function playTurn(stage: Stage, script: (turn: Turn) => unknown): Promise<void> {
  const { stream, run, headers } = stage;
  const update = (body: object): void => stream.send({ update: body });
  const heartbeat = setInterval(() => stream.signal.aborted || update({ heartbeat: {} }), stage.heartbeatMs);
  stream.closed.catch(() => clearInterval(heartbeat));

  const transcript = await openTranscript(stream, run);
  const [reply] = await execute(stream, { context: {} });
  const context = reply?.context?.success?.context;
  if (!context) throw new Error(`The SDK gave no request context: ${JSON.stringify(reply)}`);
  const listIn = (header: string): string[] | undefined => headers[header]?.toString().split(',').filter(Boolean);
  const used: Usage[] = [];

  await script({
    ...toolsFor(stream, run, context, transcript),
    agentId: run.conversationId,
    index: transcript.earlierTurns,
    action: run.action.kind,
    prompt: transcript.message.text ?? '',
    images: transcript.message.attached?.images ?? [],
    mode: transcript.message.mode ?? 'unspecified',
    model: run.model?.id,
    modelParams: run.model?.params,
    systemPrompt: run.systemPrompt,
    subagentType: run.subagentType,
    headers,
    allowedTools: listIn('x-cursor-agent-allowed-tools'),
    excludedTools: listIn('x-cursor-agent-exclude-tools'),
    rules: context.rules.map(({ type, ...rule }) => ({ ...rule, kind: type?.kind, globs: type?.globbed?.globs })),
    hookSteps: context.hooks?.steps ?? [],
    context,
    signal: stream.signal,

    history: transcript.earlierPrompts,
    checkpoint: transcript.checkpoint,
    say(text) {
      update({ text: { text } });
      transcript.add({ assistant: { text } });
    },
    think: (text) => update({ thinking: { text } }),
    usage(usage) {
      update({ modelCall: { id: randomUUID(), ...usage } });
      used.push(usage);
      stage.ledger.push({ agentId: run.conversationId, turnId: String(headers['x-request-id']), ...usage });
    },
    takeSteering: () =>
      stream.injections.splice(0).map(({ id, user }) => {
        update({ injection: { id, status: { delivered: {} } } });
        return user.message.text;
      }),
    stall({ heartbeats = false } = {}) {
      if (!heartbeats) clearInterval(heartbeat);
      return stream.closed;
    },
    async drop() {
      await stream.drop();
      throw new StreamClosed();
    },
    fail(failure, overrides) {
      stream.end(failureTrailer({ ...(typeof failure === 'string' ? FAILURES[failure] : failure), ...overrides }));
      throw new StreamClosed();
    },
  });
  await transcript.checkpoint();
  update({ turnEnded: sumTokens(used) });
  stream.end();
}
