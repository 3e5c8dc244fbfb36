// The entry point of the child process that holds the SDK. It serves account requests until a call takes it over.
import { writeSync } from 'node:fs';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { codeOf, LoopError, messageOf } from '../../core/errors.ts';
import { dataFolder } from '../../system/paths.ts';
import { endTree, TAG_VARIABLE } from '../../system/process-tree.ts';
import type { AgentError } from '../faults.ts';
import type { Input, Message, Method, Request, SdkService } from './protocol.ts';
import { loadSdk } from './sdk-package.ts';
import { SdkSession } from './sdk-session.ts';
import { trackShellGroups } from './shell-groups.ts';

// Every call loads the SDK anew. The cache is code, so it is kept out of the temp folder, where a sandboxed agent may write.
enableCompileCache(join(dataFolder(), 'compiled'));

const endShellGroups = trackShellGroups();
let session: SdkSession | undefined;
/** The tag that this process inherited marks someone else's processes. */
let ownTag: string | undefined;

const service: SdkService = {
  async describe() {
    const { version, platformPackage } = loadSdk();
    return { version, platformPackage };
  },
  models: ({ key }) => loadSdk().Cursor.models.list({ apiKey: key }),
  whoami: ({ key }) => loadSdk().Cursor.me({ apiKey: key }),
  async login() {
    const { email, apiKeyExpiresAtMs } = await loadSdk().Cursor.auth.login({
      apiKeyName: 'Loop',
      openBrowser: false,
      onLoginUrl: (url) => post({ type: 'login-url', url }),
    });
    return { email, expiresAt: apiKeyExpiresAtMs };
  },
  logout: () => loadSdk().Cursor.auth.logout(),
  async bill({ key, agentId }) {
    const { usage, cost } = await loadSdk().Agent.getUsage(agentId, { apiKey: key });
    return { outputTokens: usage.outputTokens, cents: cost?.chargedCents ?? null };
  },
  async open(options) {
    ownTag = options.env[TAG_VARIABLE];
    session = await SdkSession.open(options, post);
    return { agentId: session.agentId };
  },
  send: async ({ prompt, images }) => session?.send(prompt, images),
  steer: async ({ text }) => session?.steer(text),
};

process.on('message', (request: Request) => void answer(request));

// The channel closes when the owner has done with this process, or ends, however it ends.
process.on('disconnect', () => void endEverything());

process.on('uncaughtException', (error) => {
  writeSync(process.stderr.fd, `\n${messageOf(error)}\n`);
  void endEverything();
});

async function answer<M extends Method>({ id, method, input }: Request<M>): Promise<void> {
  const handlers: { [K in Method]: (input: Input<K>) => Promise<unknown> } = service;
  try {
    post({ type: 'answer', id, output: await handlers[method](input) });
    // This process is killed in the end, and would save nothing then.
    flushCompileCache();
  } catch (error) {
    post({ type: 'failure', id, error: describe(error) });
  }
}

function describe(error: unknown): AgentError {
  // Trying again cannot mend what Loop's own checks found.
  if (error instanceof LoopError) return { name: 'LoopError', message: error.message };
  if (!(error instanceof loadSdk().CursorSdkError)) return { message: messageOf(error), code: codeOf(error) };
  const { name, message, code, status, retryAfterMs } = error;
  return { name, message, code, status, retryAfterMs };
}

function post(message: Message): void {
  // A closed channel is handled above.
  process.send?.(message, () => {});
}

async function endEverything(): Promise<void> {
  try {
    if (ownTag === undefined) return;
    endShellGroups();
    // Ending this process's own group ends the search too, so those that left the group go first.
    await endTree(undefined, ownTag);
    await endTree(process.pid, ownTag);
  } finally {
    process.exit(1);
  }
}
