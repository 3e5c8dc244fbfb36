import { join } from 'node:path';
import protobuf from 'protobufjs';

const schema = protobuf.loadSync(join(import.meta.dirname, 'agent.proto'));

export function encode(name: string, value: object): Buffer {
  const type = schema.lookupType(name);
  return Buffer.from(type.encode(type.fromObject(value)).finish());
}

export function decode<Name extends keyof Decoded>(name: Name, bytes: Uint8Array): Decoded[Name] {
  const type = schema.lookupType(name);
  return type.toObject(type.decode(bytes), { enums: String, arrays: true, oneofs: true }) as Decoded[Name];
}

export const FRAME_HEAD_BYTES = 5;

/** Connect's streaming envelope: a flag byte, a length, the payload. */
export function frame(kind: 'message' | 'end', payload: Buffer): Buffer {
  const head = Buffer.alloc(FRAME_HEAD_BYTES, kind === 'end' ? 2 : 0);
  head.writeUInt32BE(payload.length, 1);
  return Buffer.concat([head, payload]);
}

/** JSON as the fields of a `google.protobuf.Struct`. */
export function structFields(json: object): object {
  return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, structValue(value)]));
}

function structValue(json: unknown): object {
  if (json === null || json === undefined) return { nullValue: 0 };
  if (Array.isArray(json)) return { listValue: { values: json.map(structValue) } };
  if (typeof json === 'object') return { structValue: { fields: structFields(json) } };
  return { [typeof json === 'boolean' ? 'boolValue' : `${typeof json}Value`]: json };
}

/** The messages of agent.proto that the stand-in reads. */
interface Decoded {
  BidiRequestId: { requestId: string };
  BidiAppend: { requestId: { requestId: string }; seqno?: number; hex?: string; binary?: Uint8Array };
  ClientMessage: ClientMessage;
  UserMessage: UserMessage;
  TurnBlob: { agent: { userMessage: Uint8Array } };
}

export interface ClientMessage {
  run?: RunRequest;
  exec?: ExecReply & { id: number };
  kv?: Reply & { id: number };
  execControl?: { close?: { id: number }; thrown?: { id: number; error: string } };
  action?: { inject?: Injection; cancel?: object };
}

export interface RunRequest {
  conversationId: string;
  state?: { turns: Uint8Array[] };
  action: { kind: string; user?: { message: UserMessage } };
  model?: { id: string; params: { id: string; value: string }[] };
  customTools?: { tools: ToolDefinition[] };
  systemPrompt?: string;
  subagentType?: string;
}

export interface UserMessage {
  text?: string;
  mode?: string;
  attached?: { images: { mimeType?: string }[] };
}

export interface Injection {
  id: string;
  user: { message: { text: string } };
}

export interface ToolDefinition {
  id: string;
  name: string;
  provider: string;
  description?: string;
}

export type Tool = 'shell' | 'write' | 'read' | 'delete' | 'grep' | 'mcp' | 'subagent';

/** A `oneof`: `outcome` names the one field that is set. */
export type Outcome = { outcome?: string } & Record<string, unknown>;

type ExecReply = { [Name in Tool]?: Outcome } & {
  hookContext?: { content: string }[];
  context?: { success?: { context: Context } };
};

export type Reply = ExecReply & { thrown?: string; got?: { data: Uint8Array } };

/** What the SDK says about its workspace. */
export interface Context {
  env: { workspacePaths: [string, ...string[]]; shell?: string; sandboxEnabled?: boolean; sandboxSupported?: boolean };
  rules: {
    path: string;
    content: string;
    parseError?: string;
    type?: { kind: string; globbed?: { globs: string[] } };
  }[];
  tools: ToolDefinition[];
  hooks?: { steps: string[] };
  hooksContext?: string;
}
