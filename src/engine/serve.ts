import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { Control } from '../core/ask.ts';
import { messageOf } from '../core/errors.ts';
import type { Lock } from '../store/lock.ts';
import type { Hello, RunHandle, ToClient } from './handle.ts';

const Greeting: z.ZodType<Hello> = z.object({ token: z.string(), attended: z.boolean() });
const MAX_UNREAD_BYTES = 16 * 2 ** 20;

/** Offers a run's handle to other processes. `attend` notes that a person has come, and returns their leaving. */
export function serve(lock: Lock, handle: RunHandle, attend: () => () => void): void {
  const clients = new Set<Socket>();
  lock.serve((client) => {
    clients.add(client.once('close', () => clients.delete(client)));
    converse(client, lock.token, handle, attend).catch(() => client.destroy());
  });
  void handle.ended.then(() => {
    for (const client of clients) client.end().unref();
  });
}

async function converse(client: Socket, token: string, handle: RunHandle, attend: () => () => void): Promise<void> {
  const tell = (message: ToClient): void => {
    // A watcher that has stopped reading must not grow the owner's memory.
    if (client.writableLength > MAX_UNREAD_BYTES) client.destroy();
    else if (client.writable) client.write(`${JSON.stringify(message)}\n`);
  };
  let isKnown = false;
  for await (const line of createInterface({ input: client })) {
    if (isKnown) {
      try {
        await handle.send(Control.parse(JSON.parse(line)));
        tell({ kind: 'done' });
      } catch (error) {
        tell({ kind: 'done', error: error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error) });
      }
      continue;
    }
    const hello = Greeting.parse(JSON.parse(line));
    if (hello.token !== token) throw new Error('wrong token');
    isKnown = true;
    if (hello.attended) client.once('close', attend());
    client.once('close', handle.watch(tell));
    tell({ kind: 'state', state: handle.state });
  }
}
