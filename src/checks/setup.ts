import type { Setup } from '../core/check.ts';
import { unique } from '../core/text.ts';
import { runIn } from './folders.ts';
import { findProject } from './project.ts';
import { readWorktreesJson } from './worktrees-json.ts';

/** The commands that make a fresh checkout ready for its checks. Each starts in `folder` and holds no absolute path. */
export function findSetup(folder: string, top: string, setting: string[]): Setup {
  for (const home of unique([folder, top])) {
    const commands = readWorktreesJson(home, top)?.map((command) => runIn(home, folder, command));
    if (commands) return { source: 'worktrees.json', commands };
  }
  if (setting.length > 0) return { source: 'setting', commands: setting };
  const implied = findProject(folder, top).setup.map((step) => runIn(step.folder, folder, step.command));
  return { source: 'lockfile', commands: unique(implied) };
}
