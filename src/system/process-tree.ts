import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';

/** Marks every process that a run starts. Children inherit it, so it finds those that left their process group. */
export const TAG_VARIABLE = 'LOOP_RUN_TAG';

export function newTag(runId: string): string {
  return `${runId}/${randomBytes(4).toString('hex')}`;
}

/** Whether this process was started by the run's own agent or checks. */
export function isInsideRun(runId: string): boolean {
  return process.env[TAG_VARIABLE]?.startsWith(`${runId}/`) ?? false;
}

/** Ends a process that leads its own group, with everything that it started. */
export async function endTree(pid: number | undefined, tag: string): Promise<void> {
  if (pid !== undefined && process.platform === 'win32') {
    await promisify(execFile)('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true }).catch(() => {});
  } else if (pid !== undefined) {
    kill(-pid);
  }
  await endTagged(tag);
}

/** Ends whatever an earlier owner of the run left running. */
export function endStrays(runId: string): Promise<void> {
  return endTagged(`${runId}/`);
}

async function endTagged(prefix: string): Promise<void> {
  for (const pid of await findTagged(`${TAG_VARIABLE}=${prefix}`)) if (pid !== process.pid) kill(pid);
}

async function findTagged(mark: string): Promise<number[]> {
  if (process.platform === 'win32') return [];
  if (process.platform === 'linux') {
    const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
    return pids.filter((pid) => environmentOf(pid).includes(mark));
  }
  const { stdout } = await promisify(execFile)('ps', ['-xEww', '-o', 'pid=,command='], { maxBuffer: 2 ** 28 });
  const lines = stdout.split('\n').filter((line) => line.includes(mark));
  return lines.map((line) => Number.parseInt(line, 10)).filter((pid) => pid > 1);
}

function environmentOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1');
  } catch {
    return ''; // It has ended, or is another user's.
  }
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
