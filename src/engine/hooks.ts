import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createPatch } from 'diff';
import { HOOKS_FILE, readProjectHooks } from '../agents/cursor/project-hooks.ts';
import { findRegistries } from '../agents/cursor/registries.ts';
import { inspectOverlay } from '../agents/overlay.ts';
import type { Decision } from '../core/action.ts';
import { AGENT_STEPS, type AgentStep, STEPS } from '../core/steps.ts';
import type { RunState } from '../core/state.ts';
import { createGatekeeper } from '../gates/gatekeeper.ts';
import type { RunFolder } from '../store/run-folder.ts';
import { readIfPresent } from '../system/files.ts';
import { gitPath } from '../system/paths.ts';
import { withAgents } from './agents.ts';
import type { Host } from './host.ts';
import { placesOf } from './places.ts';
import { settingsFor } from './project.ts';
import { rulesFor } from './prompts/prompts.ts';
import { withStored } from './stored.ts';

/** Which of Loop's files lie in the run's worktree now, and what is wrong with the project's own hooks. */
export function hooksStatus(folder: RunFolder): { installed: string[]; hasOwnHooks: boolean; problems: string[] } {
  const overlay = inspectOverlay(placesOf(folder, folder.load()).scratch) ?? [];
  return {
    installed: overlay.map(({ path }) => path),
    hasOwnHooks: existsSync(join(folder.checkout, HOOKS_FILE)),
    problems: readProjectHooks(folder.checkout).problems,
  };
}

/** What Loop lays over the project's own files: for the call that is live, or else for the next one. */
export async function hooksDiff(folder: RunFolder): Promise<string> {
  const top = folder.file('artifacts/rules-and-hooks');
  const generated = async (): Promise<NonNullable<ReturnType<typeof inspectOverlay>>> =>
    (await writeRulesAndHooks(folder)).map((file) => {
      const path = gitPath(top, file);
      return {
        path,
        original: readIfPresent(join(folder.checkout, path)) ?? null,
        generated: readIfPresent(file) ?? '',
      };
    });
  const files = inspectOverlay(placesOf(folder, folder.load()).scratch) ?? (await generated());
  return files.map((file) => createPatch(file.path, file.original ?? '', file.generated)).join('');
}

/** Puts the project's own files back after a crash. False: Loop's were not there. */
export function restoreHooks(folder: RunFolder): Promise<boolean> {
  const wasInstalled = hooksStatus(folder).installed.length > 0;
  return withStored(folder, () => wasInstalled);
}

/** Writes the rules and hooks of the run's current step among its artifacts, for reading, and returns their paths. */
export function writeRulesAndHooks(folder: RunFolder): Promise<string[]> {
  const state = folder.load();
  const step = agentStepOf(state);
  const target = folder.file('artifacts/rules-and-hooks');
  // In the worktree, hooks.json may be Loop's own just now.
  const call = {
    step,
    rules: rulesFor(step, state),
    worktree: folder.checkout,
    cwd: join(folder.checkout, state.folder),
  };
  rmSync(target, { recursive: true, force: true });
  return withAgents(undefined, state.settings, (agents) => agents.cursor.writeRulesAndHooks(target, call));
}

/** The step itself if an agent does it, else the next that an agent does. */
function agentStepOf({ step }: RunState): AgentStep {
  return AGENT_STEPS.find((candidate) => STEPS.indexOf(candidate) >= STEPS.indexOf(step)) ?? 'review';
}

/** Says what the gates would make of a command in an implement step whose worktree is `tree`. It runs nothing. */
export function dryGate(
  host: Host,
  tree: string,
): (command: string, shell?: 'bash' | 'powershell' | 'cmd') => Promise<Decision> {
  const { mode, allow, deny } = settingsFor(host).settings;
  const scope = {
    step: 'implement' as const,
    named: null,
    frozen: [],
    allowed: [],
    forbidden: [],
    commands: [],
    existed: () => false,
  };
  const policy = {
    mode,
    allow,
    deny,
    scope,
    worktree: tree,
    cwd: tree,
    checkout: undefined,
    gitDir: undefined,
    branch: undefined,
    registries: () => findRegistries([tree]),
  };
  return (command, shell = 'bash') => createGatekeeper(policy).judge({ kind: 'shell', command, shell });
}
