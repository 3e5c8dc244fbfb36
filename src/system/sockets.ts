import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, mkdirSync } from 'node:fs';
import type { Server } from 'node:net';
import { join } from 'node:path';
import { LoopError } from '../core/errors.ts';

/** Where this user's sockets live. Not under TMPDIR, since a socket's path may have only about 100 bytes. */
export function runtimeFolder(): string {
  return process.platform === 'win32' ? '\\\\.\\pipe\\loop-cursor' : `/tmp/loop-cursor-${process.getuid?.()}`;
}

/** Listens at a new address that only this user can reach, and returns it. */
export async function listenPrivately(server: Server): Promise<string> {
  const folder = runtimeFolder();
  if (process.platform !== 'win32') {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const stats = lstatSync(folder);
    if (!stats.isDirectory() || stats.uid !== process.getuid?.() || stats.mode & 0o077) {
      throw new LoopError('failure', `${folder} is not private to you. Remove it, and Loop will make it again.`);
    }
  }
  const address = join(folder, randomBytes(12).toString('hex'));
  await once(server.listen(address), 'listening');
  return address;
}
