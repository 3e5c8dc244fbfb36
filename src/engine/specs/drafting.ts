import { existsSync } from 'node:fs';
import { saveFile } from '../../config/saving.ts';
import { installSkill, type SkillFile, type SkillRequest } from '../../config/skill.ts';
import skill from '../../config/skill.md';
import { writeSpec } from '../../config/spec/draft.ts';
import { readSpec } from '../../config/spec/read.ts';
import { LoopError } from '../../core/errors.ts';
import type { RunState } from '../../core/state.ts';
import { unique } from '../../core/text.ts';
import { readUserFile } from '../../system/files.ts';
import type { RunHandle } from '../handle.ts';
import type { Host } from '../host.ts';
import { settingsFor } from '../project.ts';
import { fromFolder } from '../prompts/context.ts';
import { startRun } from '../start.ts';

/** Starts the design step for a draft. The goal of a spec that is there already stands in for a missing one. */
export function startDraft(host: Host, file: string, goal: string | undefined): Promise<RunHandle> {
  const existing = existsSync(file) ? readSpec(readUserFile(file)) : undefined;
  if (existing?.spec)
    throw new LoopError('input', `${file} is complete, so there is no gap to fill. Edit it, or name another file.`);
  const wanted = goal?.trim() || existing?.understood.goal || settingsFor(host).settings.user_request;
  if (!wanted) throw new LoopError('input', 'A draft needs a goal: loop-cursor spec new "what should be true".');
  return startRun(host, { from: { goal: wanted }, planOnly: true });
}

/** Writes the spec from that run's design, or fills the gaps in the one that is there. False: the run gave no design. */
export function saveDraft(state: RunState, file: string): boolean {
  const { design, goal, settings } = state;
  if (!design || state.ending?.cause !== 'plan-only') return false;
  const own = state.checks.map(({ command }) => command).filter((command) => !design.replaces.includes(command));
  const files = design.tasks.flatMap((task) => task.files).map((path) => fromFolder(state, path));
  const draft = {
    goal,
    checks: unique([...own, ...design.checks]),
    criteria: design.criteria.map(({ text }) => text),
    allowed: unique(files.map((path) => path.replace(/(?<=\/)[^/]*$/, ''))),
    forbidden: [],
    maxCycles: settings.max_cycles,
  };
  saveFile(file, writeSpec(draft, existsSync(file) ? readUserFile(file) : ''));
  return true;
}

export function installSpecSkill(request: Omit<SkillRequest, 'text'>): SkillFile[] {
  return installSkill({ ...request, text: skill });
}
