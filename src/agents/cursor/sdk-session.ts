import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { AgentOptions, Run, SDKAgent, SDKImage } from '@cursor/sdk';
import { LoopError, messageOf } from '../../core/errors.ts';
import { defaultModel } from './models.ts';
import type { SdkEvent, SessionOptions } from './protocol.ts';
import { sdkDataFolder } from './sdk-data.ts';
import { loadSdk } from './sdk-package.ts';
import { TurnReader } from './turn-reader.ts';

type Emit = (event: SdkEvent) => void;

/** One call, inside the SDK's process. */
export class SdkSession {
  readonly #agent: SDKAgent;
  readonly #emit: Emit;
  #run: Promise<Run> | undefined;

  static async open({ key, model, cwd, scratch, env, sandbox }: SessionOptions, emit: Emit): Promise<SdkSession> {
    const { Agent, AuthenticationError, Cursor, SqliteLocalAgentStore } = loadSdk();
    // With no key at all, the SDK would start the turn and retry it for a quarter of a minute.
    if (key === undefined && (await Cursor.auth.status()).status === 'logged-out') {
      throw new AuthenticationError('Not logged in.');
    }
    // The SDK hands this process's environment to the agent's shell, and writes transcripts to its data folder.
    replaceEnvironment({ ...env, CURSOR_DATA_DIR: sdkDataFolder(scratch) });
    process.chdir(cwd);

    const store = await SqliteLocalAgentStore.open({
      workspaceRef: cwd,
      stateRoot: join(sdkDataFolder(scratch), 'store'),
    });
    const selection = model ?? { id: defaultModel(await Cursor.models.list({ apiKey: key })).id };
    const options = (enabled: boolean): AgentOptions => ({
      apiKey: key,
      model: selection,
      local: {
        cwd,
        store,
        settingSources: ['project'],
        sandboxOptions: { enabled },
        onConnectionStateChange({ state }) {
          if (state === 'reconnecting') emit({ type: 'reconnect' });
        },
      },
    });

    let sandboxed = sandbox !== 'off';
    try {
      await rehearse(options(sandboxed));
    } catch (error) {
      if (!sandboxed || !messageOf(error).includes('sandboxing is not supported')) throw error;
      const lack = "The SDK's sandbox does not work on this machine";
      if (sandbox === 'required') throw new LoopError('input', `${lack}. Set "sandbox" to "auto" or "off".`);
      emit({ type: 'warning', text: `${lack}, so the agent runs without it. The gates still apply.` });
      sandboxed = false;
      await rehearse(options(sandboxed));
    }
    // For a backend on loopback the SDK has by now switched certificate checks off, for the agent's shell too.
    if (env.NODE_TLS_REJECT_UNAUTHORIZED === undefined) delete process.env.NODE_TLS_REJECT_UNAUTHORIZED;
    return new SdkSession(await Agent.create(options(sandboxed)), emit);
  }

  private constructor(agent: SDKAgent, emit: Emit) {
    this.#agent = agent;
    this.#emit = emit;
  }

  get agentId(): string {
    return this.#agent.agentId;
  }

  async send(text: string, images: string[]): Promise<void> {
    const reader = new TurnReader(this.#emit);
    const message = { text, images: images.map(readImage) };
    this.#run = this.#agent.send(message, { onDelta: ({ update }) => reader.read(update) });
    const run = await this.#run;

    // Some failures show only on the stream, while the result is empty.
    let streamError: string | undefined;
    for await (const event of run.stream()) {
      if (event.type === 'status' && event.status === 'ERROR') streamError = event.message;
    }
    const { status, error, result } = await run.wait();
    if (status === 'finished' && (result || streamError === undefined)) return;
    const cause = error?.message || streamError || `The turn ended as "${status}" and gave no reason.`;
    throw Object.assign(new Error(cause), { code: error?.code });
  }

  async steer(text: string): Promise<void> {
    await (await this.#run)?.steer?.(text);
  }
}

/**
 * Starts a turn that the owner's `sessionStart` hook refuses, which shows the owner that its hooks are live before
 * the model is contacted. Should they not be, this agent has no tools, and is cancelled at the model's first word.
 * It is left open: agents with the same options share one snapshot of the hooks, so the real agent gets
 * the very hooks that were proven, whatever happens to the files later.
 */
async function rehearse(options: AgentOptions): Promise<void> {
  const agent = await loadSdk().Agent.create({ ...options, tools: [] });
  let onDelta = (): void => {};
  const heard = new Promise<void>((resolve) => (onDelta = resolve));
  const run = await agent.send('Reply with "ok".', { onDelta: () => onDelta() });
  await Promise.race([run.wait(), heard.then(() => run.cancel())]);
}

function replaceEnvironment(environment: Record<string, string>): void {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, environment);
}

const IMAGE_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
};

function readImage(path: string): SDKImage {
  const mimeType = IMAGE_TYPES[extname(path).toLowerCase()];
  if (!mimeType) throw new LoopError('input', `${path} is not a PNG, JPEG, GIF or WebP image.`);
  try {
    return { mimeType, data: readFileSync(path, 'base64') };
  } catch (error) {
    throw new LoopError('input', `The image ${path} cannot be read: ${messageOf(error)}`);
  }
}
