import { type ChildProcess, spawnSync } from 'node:child_process';

/** Ends a child that was started `detached`, with the process group that it leads. */
export function endGroup({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** A zombie, which a container may never reap, has ended too. */
export function isAlive(pid: number | string): boolean {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid).trim()], { encoding: 'utf8' }).stdout.trim());
}
