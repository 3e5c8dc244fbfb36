import { join } from 'node:path';
import * as z from 'zod';
import type { Settings } from '../../core/settings.ts';
import { gitPath } from '../../system/paths.ts';
import type { Overlay } from '../overlay.ts';
import type { Call } from '../port.ts';
import { readProjectJson } from './project-json.ts';
import type { SessionOptions } from './protocol.ts';

export function sandboxUse({ sandbox, mode }: Settings): SessionOptions['sandbox'] {
  if (sandbox === 'auto') return mode === 'safe' ? 'preferred' : 'off';
  return sandbox === 'on' ? 'required' : 'off';
}

/** The policy under which ordinary work can go on, with whatever the project's own adds or narrows. */
export function sandboxOverlay({ worktree, cwd }: Pick<Call, 'worktree' | 'cwd'>, settings: Settings): Overlay {
  if (sandboxUse(settings) === 'off') return { files: [] };
  const path = join(cwd, '.cursor', 'sandbox.json');
  const file = readProjectJson(path, Policy);
  const project = file && 'value' in file ? file.value : Policy.parse({});
  const policy = {
    // The caches in the home folder are read-only, so package managers get others in the temp folder.
    enableSharedBuildCache: true,
    ...project,
    // A repository cannot switch off what the user has switched on.
    type: 'workspace_readwrite',
    additionalReadwritePaths: [worktree, ...project.additionalReadwritePaths],
    // With no host allowed, a test cannot even listen on loopback.
    networkPolicy: { ...project.networkPolicy, allow: ['localhost', ...REGISTRIES, ...project.networkPolicy.allow] },
  };
  return {
    files: [{ path: gitPath(worktree, path), text: `${JSON.stringify(policy, null, 2)}\n` }],
    // The sandbox makes these in order to protect them, and would leave them behind.
    folders: [worktree, cwd].map((folder) => gitPath(worktree, join(folder, '.claude'))),
  };
}

const list = z.array(z.string()).default([]);
const Policy = z.looseObject({
  additionalReadwritePaths: list,
  networkPolicy: z.looseObject({ allow: list }).prefault({}),
});

const REGISTRIES = [
  ['registry.npmjs.org', 'registry.yarnpkg.com', 'pypi.org', 'files.pythonhosted.org'],
  ['crates.io', 'index.crates.io', 'static.crates.io', 'proxy.golang.org', 'sum.golang.org'],
  ['repo.maven.apache.org', 'repo1.maven.org', 'plugins.gradle.org', 'services.gradle.org'],
  ['api.nuget.org', 'rubygems.org', 'index.rubygems.org'],
].flat();
