import picomatch from 'picomatch';
import type { Setup } from '../core/check.ts';
import { unique } from '../core/text.ts';
import { runIn } from './folders.ts';
import { findProject } from './project.ts';
import { LOCKFILES } from './toolchains/package-manager.ts';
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

const DEPENDENCY_FILES = [
  ...Object.values(LOCKFILES).flat(),
  '{package.json,pnpm-workspace.yaml,.npmrc,.yarnrc,.yarnrc.yml}',
  '{pyproject.toml,setup.py,setup.cfg,uv.lock,poetry.lock,pdm.lock,Pipfile,Pipfile.lock}',
  '*requirements*.{txt,in}',
  'requirements/*.{txt,in}',
  'Cargo.{toml,lock}',
  'go.{mod,sum,work,work.sum}',
  '{pom.xml,libs.versions.toml,gradle.lockfile}',
  '{build,settings}.gradle{,.kts}',
  '*.{csproj,fsproj,vbproj}',
  '{Directory.Packages.props,packages.lock.json,Gemfile,Gemfile.lock,composer.json,composer.lock}',
];
const matchesDependencyFile = picomatch(
  DEPENDENCY_FILES.map((pattern) => `**/${pattern}`),
  { dot: true },
);

/** Whether a change to this file, as git spells its path, means that setup must run again. */
export function isDependencyFile(path: string): boolean {
  return matchesDependencyFile(path);
}
