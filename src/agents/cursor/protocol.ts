import type { ModelSelection, SDKModel, SDKUser } from '@cursor/sdk';
import type { AgentError } from '../faults.ts';

/** What the SDK's process does for its owner. With no `key`, the SDK uses its own stored sign-in. */
export interface SdkService {
  describe(input: null): Promise<{ version: string; platformPackage: string }>;
  models(input: { key: string | undefined }): Promise<SDKModel[]>;
  whoami(input: { key: string | undefined }): Promise<SDKUser>;
  login(input: null): Promise<{ email: string | undefined; expiresAt: number }>;
  logout(input: null): Promise<void>;
  bill(input: { key: string | undefined; agentId: string }): Promise<Bill>;
  /** Gives the process to one call, for good. */
  open(input: SessionOptions): Promise<{ agentId: string }>;
  /** Resolves when the turn has ended well. What the agent said comes as events. */
  send(input: { prompt: string; images: string[] }): Promise<void>;
  steer(input: { text: string }): Promise<void>;
}

export interface SessionOptions {
  key: string | undefined;
  model: ModelSelection | undefined;
  cwd: string;
  scratch: string;
  env: Record<string, string>;
  sandbox: 'required' | 'preferred' | 'off';
}

/** What Cursor has booked so far. It may lag behind the call. */
export interface Bill {
  outputTokens: number;
  cents: number | null;
}

export type Method = keyof SdkService;
export type Input<M extends Method> = Parameters<SdkService[M]>[0];
export type Output<M extends Method> = Awaited<ReturnType<SdkService[M]>>;

/** From the owner to the SDK's process. */
export type Request<M extends Method = Method> = { [K in M]: { id: number; method: K; input: Input<K> } }[M];

/** From the SDK's process to its owner. */
export type Message =
  { type: 'answer'; id: number; output: unknown } | { type: 'failure'; id: number; error: AgentError } | SdkEvent;

export type SdkEvent =
  { type: 'login-url'; url: string } | { type: 'warning'; text: string } | { type: 'reconnect' } | TurnEvent;

export type TurnEvent =
  | { type: 'text'; text: string }
  | { type: 'tool-started'; id: string; name: string; target: string }
  | { type: 'tool-ended'; id: string }
  | { type: 'usage'; inputTokens: number; outputTokens: number }
  /** Any other sign of life, such as thinking. */
  | { type: 'progress' };
