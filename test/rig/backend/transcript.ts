import { createHash } from 'node:crypto';
import type { Stream } from './stream.ts';
import { decode, encode, type RunRequest, type UserMessage } from './wire.ts';

/** A conversation's turns. They live in the SDK's store, so they outlast `Agent.resume` and this server. */
export interface Transcript {
  message: UserMessage;
  earlierTurns: number;
  earlierPrompts: () => Promise<string[]>;
  add: (step: object) => void;
  checkpoint: () => Promise<void>;
}

export async function openTranscript(stream: Stream, run: RunRequest): Promise<Transcript> {
  async function put(type: string, value: object): Promise<Buffer> {
    const data = encode(type, value);
    const id = createHash('sha256').update(data).digest();
    await stream.ask('kv', { set: { id, data } });
    return id;
  }
  async function get(id: Uint8Array): Promise<Uint8Array> {
    const [reply] = await stream.ask('kv', { get: { id } });
    return reply?.got?.data ?? new Uint8Array();
  }
  async function messageOf(turnId: Uint8Array): Promise<UserMessage> {
    return decode('UserMessage', await get(decode('TurnBlob', await get(turnId)).agent.userMessage));
  }

  const earlier = [...(run.state?.turns ?? [])];
  // After a checkpoint the SDK retries with `resume` and no prompt, which goes on with the last stored turn.
  const resumed = run.action.kind === 'resume' ? earlier.pop() : undefined;
  const message = resumed ? await messageOf(resumed) : (run.action.user?.message ?? {});
  const unsaved: object[] = [];
  const steps: Buffer[] = [];

  return {
    message,
    earlierTurns: earlier.length,
    earlierPrompts: () => Promise.all(earlier.map(async (id) => (await messageOf(id)).text ?? '')),
    add: (step) => void unsaved.push(step),
    async checkpoint() {
      for (const step of unsaved.splice(0)) steps.push(await put('StepBlob', step));
      const turnId = await put('TurnBlob', { agent: { userMessage: await put('UserMessage', message), steps } });
      stream.send({ checkpoint: { turns: [...earlier, turnId] } });
    },
  };
}
