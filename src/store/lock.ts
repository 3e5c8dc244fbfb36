import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { digest } from '../core/digest.ts';
import { codeOf, LoopError } from '../core/errors.ts';
import { namesIn, readIfPresent } from '../system/files.ts';
import { listenPrivately, runtimeFolder } from '../system/sockets.ts';
import type { RunFolder } from './run-folder.ts';

const Claim = z.object({ pid: z.int(), address: z.string(), token: z.string() });
type Claim = z.infer<typeof Claim>;

export interface Lock {
  /** What a client must show: the gates keep the agent from reading it. */
  token: string;
  /** Until this is called, a client is turned away. */
  serve(onClient: (client: Socket) => void): void;
  release(): void;
}

/**
 * Makes this process the run's one owner. An owner is alive while its socket answers, which no reused process id and no
 * reboot can fake. Each takes a new, higher ticket and then yields to any other that is alive, so two never both win.
 */
export async function takeLock(folder: RunFolder): Promise<Lock> {
  let onClient = (client: Socket): void => void client.destroy();
  const server = createServer((client) => onClient(client.on('error', () => {})));
  const claim: Claim = {
    pid: process.pid,
    address: await listenPrivately(server),
    token: randomBytes(16).toString('hex'),
  };
  const ticket = join(ticketFolder(folder), String((tickets(folder).at(-1) ?? 0) + 1));
  const busy = (pid?: number): LoopError =>
    new LoopError(
      'input',
      `Run ${folder.runId} is in use by another process${pid ? ` (${pid})` : ''}. Watch it, or stop it first.`,
    );
  try {
    mkdirSync(ticketFolder(folder), { recursive: true });
    writeFileSync(ticket, JSON.stringify(claim), { flag: 'wx', mode: 0o600 });
  } catch (error) {
    server.close();
    // Another process took this ticket, or has just let go and removed the folder.
    throw ['EEXIST', 'ENOENT'].includes(codeOf(error) ?? '') ? busy() : error;
  }
  const release = (): void => {
    rmSync(ticket, { force: true });
    try {
      rmdirSync(ticketFolder(folder));
    } catch {
      // It holds another's ticket.
    }
    server.close();
  };

  for (const [file, other] of claims(folder)) {
    if (other.token === claim.token) continue;
    if ((await reach(other))?.destroy()) {
      release();
      throw busy(other.pid);
    }
    rmSync(file, { force: true });
    if (process.platform !== 'win32') rmSync(other.address, { force: true });
  }
  return {
    token: claim.token,
    serve: (handler) => {
      onClient = handler;
    },
    release,
  };
}

/** A connection to the run's owner, if it has one that is alive. */
export async function reachOwner(folder: RunFolder): Promise<(Claim & { socket: Socket }) | undefined> {
  for (const [, claim] of claims(folder)) {
    const socket = await reach(claim);
    if (socket) return { ...claim, socket };
  }
  return undefined;
}

async function reach({ address }: Claim): Promise<Socket | undefined> {
  const socket = connect(address);
  try {
    await once(socket, 'connect');
    return socket.on('error', () => {});
  } catch (error) {
    // A full backlog is an owner that is alive but suspended.
    return codeOf(error) === 'EAGAIN' ? socket : undefined;
  }
}

/** Whether some process, alive or dead, has not let go of the run. It costs no connection. */
export function isClaimed(folder: RunFolder): boolean {
  return tickets(folder).length > 0;
}

/** Not in the checkout, where `git clean` would take a live owner's ticket and let a second one in. */
function ticketFolder(folder: RunFolder): string {
  const name = `lock-${digest(folder.path, 20)}`;
  return process.platform === 'win32' ? join(tmpdir(), 'loop-cursor', name) : join(runtimeFolder(), name);
}

function tickets(folder: RunFolder): number[] {
  return namesIn(ticketFolder(folder))
    .map(Number)
    .filter(Number.isInteger)
    .toSorted((one, other) => one - other);
}

function claims(folder: RunFolder): [string, Claim][] {
  return tickets(folder).flatMap((ticket): [string, Claim][] => {
    const file = join(ticketFolder(folder), String(ticket));
    try {
      return [[file, Claim.parse(JSON.parse(readIfPresent(file) ?? ''))]];
    } catch {
      return []; // Half written: its writer has died, or will see our ticket and yield.
    }
  });
}
