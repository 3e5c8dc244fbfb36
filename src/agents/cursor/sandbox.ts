import { join } from 'node:path';
import * as z from 'zod';
import type { Settings } from '../../core/settings.ts';
import { gitPath } from '../../system/paths.ts';
import type { OverlayFile } from '../overlay.ts';
import type { Call } from '../port.ts';
import { readProjectJson } from './project-json.ts';
import type { SessionOptions } from './protocol.ts';

export function sandboxUse({ sandbox, mode }: Settings): SessionOptions['sandbox'] {
  if (sandbox === 'auto') return mode === 'safe' ? 'preferred' : 'off';
  return sandbox === 'on' ? 'required' : 'off';
}

export function sandboxFiles({ worktree, cwd }: Pick<Call, 'worktree' | 'cwd'>, settings: Settings): OverlayFile[] {
  if (sandboxUse(settings) === 'off') return [];
  const path = join(cwd, '.cursor', 'sandbox.json');
  const project = readProjectJson(path, Policy);
  const policy = {
    type: 'workspace_readwrite',
    additionalReadwritePaths: [worktree],
    enableSharedBuildCache: true,
    networkPolicy: { default: 'allow' },
    ...(project && 'value' in project ? project.value : {}),
  };
  return [{ path: gitPath(worktree, path), text: `${JSON.stringify(policy, null, 2)}\n` }];
}

const Policy = z.object({ networkPolicy: z.looseObject({}).optional() });
