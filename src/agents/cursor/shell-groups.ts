import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';

const PRUNE_MS = 1000;

/**
 * Notes the process group of each shell that the SDK starts, and returns a function that ends them all. This finds
 * what the run's tag cannot: a program started with `env -i`, or a server that overwrites its environment with a title.
 */
export function trackShellGroups(): () => void {
  if (process.platform === 'win32') return () => {};
  const groups = new Set<number>();
  subscribe('child_process', (message) => {
    const { process: child } = message as { process: ChildProcess };
    child.once('spawn', () => child.pid && groups.add(child.pid));
  });
  // The id of an empty group may be given to another.
  setInterval(() => {
    for (const group of groups) if (!signalGroup(group, 0)) groups.delete(group);
  }, PRUNE_MS).unref();
  return () => {
    for (const group of groups) signalGroup(group, 'SIGKILL');
  };
}

function signalGroup(group: number, signal: 'SIGKILL' | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}
