import { join } from 'node:path';
import * as z from 'zod';
import type { Settings } from '../../core/settings.ts';
import { gitPath } from '../../system/paths.ts';
import type { Overlay } from '../overlay.ts';
import type { Call } from '../port.ts';
import { readProjectJson } from './project-json.ts';
import type { SessionOptions } from './protocol.ts';
import { findRegistries } from './registries.ts';

export function sandboxUse({ sandbox, mode }: Settings): SessionOptions['sandbox'] {
  if (sandbox === 'auto') return mode === 'safe' ? 'preferred' : 'off';
  return sandbox === 'on' ? 'required' : 'off';
}

/** The policy under which ordinary work can go on, with whatever the project's own adds or narrows. */
export async function sandboxOverlay(
  { worktree, cwd }: Pick<Call, 'worktree' | 'cwd'>,
  settings: Settings,
): Promise<Overlay & { problems: string[] }> {
  if (sandboxUse(settings) === 'off') return { files: [], problems: [] };
  const path = join(cwd, '.cursor', 'sandbox.json');
  const file = readProjectJson(path, Policy);
  const project = file && 'value' in file ? file.value : Policy.parse({});
  // The SDK has a list of public registries, but only Cursor's server can switch that on.
  const registries = (await findRegistries([worktree, cwd])).flatMap(withSubdomains);
  const policy = {
    // The caches in the home folder are read-only, so package managers get others in the temp folder.
    enableSharedBuildCache: true,
    ...project,
    // A repository cannot switch off what the user has switched on.
    type: 'workspace_readwrite',
    additionalReadwritePaths: [worktree, ...project.additionalReadwritePaths],
    // With no host allowed, a test cannot even listen on loopback.
    networkPolicy: { ...project.networkPolicy, allow: ['localhost', ...registries, ...project.networkPolicy.allow] },
  };
  return {
    files: [{ path: gitPath(worktree, path), text: `${JSON.stringify(policy, null, 2)}\n` }],
    // The sandbox makes these in order to protect them, and would leave them behind.
    folders: [worktree, cwd].map((folder) => gitPath(worktree, join(folder, '.claude'))),
    problems: file && 'problem' in file ? [`${gitPath(worktree, path)} is left out: ${file.problem}.`] : [],
  };
}

/** A registry that is named by a bare domain may serve its index from a host below that. */
function withSubdomains(host: string): string[] {
  return host.split('.').length === 2 ? [host, `*.${host}`] : [host];
}

const list = z.array(z.string()).default([]);
const Policy = z.looseObject({
  additionalReadwritePaths: list,
  networkPolicy: z.looseObject({ allow: list }).prefault({}),
});
