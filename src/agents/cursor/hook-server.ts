import { createServer, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { listenPrivately } from '../../system/sockets.ts';
import type { Call } from '../port.ts';
import { readHookPayload } from './hook-payload.ts';
import type { AgentShell } from './shell.ts';

export interface HookHandlers {
  /** Whether the turn may go on. */
  onSessionStart(): boolean;
  judge: Call['judge'];
}

export interface HookServer {
  address: string;
  close(): void;
}

/** Answers one call's hooks. The agent can reach this socket too, so all that it offers is a judgement. */
export async function serveHooks(handlers: HookHandlers, dialect: AgentShell['dialect']): Promise<HookServer> {
  const server = createServer((request, response) => {
    // The answer gets a line of its own, whatever a login profile has printed before it.
    void answer(request, handlers, dialect).then((verdict) => response.end(`\n${asciiJson(verdict)}\n`));
  });
  const address = await listenPrivately(server);
  return { address, close: () => server.close().closeAllConnections() };
}

/** The SDK shows the model `user_message` alone, and takes "ask" for "allow". */
async function answer(
  request: IncomingMessage,
  handlers: HookHandlers,
  dialect: AgentShell['dialect'],
): Promise<object> {
  try {
    const hook = readHookPayload(await text(request), dialect);
    if (hook.event === 'sessionStart') return { continue: handlers.onSessionStart() };
    const verdict = await handlers.judge(hook.action, hook.speaker);
    return verdict.allowed ? { permission: 'allow' } : { permission: 'deny', user_message: verdict.message };
  } catch (error) {
    const user_message = `Loop could not judge this action, so it is denied: ${oneLine(messageOf(error))}`;
    return { permission: 'deny', user_message };
  }
}

/** PowerShell decodes a program's output by the console's code page. */
function asciiJson(value: object): string {
  return JSON.stringify(value).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
