import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { unique } from '../../core/text.ts';
import type { Call } from '../port.ts';

/** Where the SDK spills long tool output and keeps terminal logs for a run. The agent must be able to read them. */
export function sdkFolders({ worktree, cwd }: Pick<Call, 'worktree' | 'cwd'>): string[] {
  const slug = (path: string): string => path.replace(/[^a-zA-Z0-9]+/g, '-').replace(/^-|-$/g, '');
  const slugs = unique([worktree, cwd].map(slug)).filter((name) => name !== '');
  return slugs.map((name) => join(homedir(), '.cursor', 'projects', name));
}

/** Removes what the SDK keeps for a run outside the run's scratch folder. */
export async function removeSdkData(run: Pick<Call, 'worktree' | 'cwd'>): Promise<void> {
  for (const folder of sdkFolders(run)) await rm(folder, { recursive: true, force: true });
}
