import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { unique } from '../../core/text.ts';
import type { Call } from '../port.ts';

/** Where the SDK is told to keep a run's transcripts and long tool output, which the agent must be able to read. */
export function sdkDataFolder(scratch: string): string {
  return join(scratch, 'sdk');
}

/** What the SDK keeps in the home folder even so. */
function sdkFolders({ worktree, cwd }: Pick<Call, 'worktree' | 'cwd'>): string[] {
  const slug = (path: string): string => path.replace(/[^a-zA-Z0-9]+/g, '-').replace(/^-|-$/g, '');
  const slugs = unique([worktree, cwd].map(slug)).filter((name) => name !== '');
  return slugs.map((name) => join(homedir(), '.cursor', 'projects', name));
}

/** Removes what the SDK keeps for a run outside the run's scratch folder. */
export async function removeSdkData(run: Pick<Call, 'worktree' | 'cwd'>): Promise<void> {
  for (const folder of sdkFolders(run)) await rm(folder, { recursive: true, force: true });
}
