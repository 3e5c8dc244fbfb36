import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, resolve } from 'node:path';
import { readPlan } from '../config/plan.ts';
import { LoopError } from '../core/errors.ts';
import { type Finding, newRun, type Source } from '../core/state.ts';
import { listSome, plural } from '../core/text.ts';
import { holdsSecret } from '../gates/audits.ts';
import { type Lock, takeLock } from '../store/lock.ts';
import { newRunFolder } from '../store/runs.ts';
import { readUserFile } from '../system/files.ts';
import { gitPath, isWithin } from '../system/paths.ts';
import { findBash } from '../system/shell.ts';
import { claimBranch } from '../workspace/branches.ts';
import { Repository } from '../workspace/repository.ts';
import { captureStartingPoint } from '../workspace/starting-point.ts';
import { editedSubmodules } from '../workspace/submodules.ts';
import { Agents } from './agents.ts';
import { readAttachments } from './attachments.ts';
import { clearOldWorktrees } from './cleanup.ts';
import type { RunHandle } from './handle.ts';
import { type Host, type Project, projectAt } from './host.ts';
import { own } from './owner.ts';
import { placesOf } from './places.ts';
import { settingsFor } from './project.ts';
import { redactor } from './run-log.ts';
import { copiesFor } from './site.ts';
import { requireSpec } from './specs/reading.ts';

export interface RunRequest {
  /** Paths are from the host's folder. With none of these, the goal is the `user_request` setting. */
  from: { goal?: string } | { spec: string } | { plan: string };
  attachments?: string[];
  planOnly?: boolean;
}

export const MAX_GOAL = 50_000;

/** Starts a run in this process. Bad input, a refused key or an unknown model rejects before anything is created. */
export async function startRun(host: Host, request: RunRequest): Promise<RunHandle> {
  const project = projectAt(host.cwd);
  refuseHomeFolder(project);
  const redact = redactor(host.key);
  const brief = await briefOf(project, request, redact);
  const { settings, withheld } = settingsFor(host, brief.source.kind === 'spec' ? brief.source.spec : undefined);
  const given = (brief.goal || settings.user_request || '').trim();
  if (!given) throw new LoopError('input', 'Loop needs a goal: give --goal TEXT, --spec FILE or --plan FILE.');
  if (given.length > MAX_GOAL)
    throw new LoopError(
      'input',
      'The goal is over 50,000 characters. Put the detail in a file of the project, and name it.',
    );

  const folder = newRunFolder(project.checkout);
  const agents = new Agents(host.key, settings);
  let lock: Lock | undefined;
  try {
    const checked = agents.check();
    checked.catch(() => {});
    const repository = await Repository.open(project.checkout, folder.runId);
    findBash();
    const [goal, attachments] = await Promise.all([
      redact(given),
      readAttachments(
        (request.attachments ?? []).map((path) => resolve(project.cwd, path)),
        redact,
      ),
    ]);
    await checked;

    const start = await captureStartingPoint(repository, {
      holdsSecret,
      copy: copiesFor(settings.copy, project.folder),
    });
    const submodules = start.origin === null ? [] : await editedSubmodules(repository.git);
    const notices = [
      withheld.length > 0 &&
        `These settings from the repository are ignored until you run "loop-cursor trust": ${listSome(withheld.map(({ key }) => key))}.`,
      start.carried.length > 0 &&
        `The run starts from your uncommitted work in ${plural(start.carried.length, 'file')}, as the branch's first commit.`,
      start.withheld.length > 0 &&
        `Your uncommitted ${listSome(start.withheld)} holds a secret, so the run does not see it.`,
      start.skipped.length > 0 &&
        `The run does not see ${listSome(start.skipped)}: too large, unreadable, or not named in UTF-8.`,
      submodules.length > 0 && `The run does not see your uncommitted edits in the submodule ${listSome(submodules)}.`,
      goal !== given && 'A secret in the goal was redacted.',
    ];
    const state = newRun({
      runId: folder.runId,
      goal,
      source: brief.source,
      attachments: attachments.map(({ name }) => name),
      planOnly: request.planOnly ?? false,
      settings: { ...settings, user_request: undefined },
      startedAt: Date.now(),
      folder: project.folder,
      branch: await claimBranch(repository, goal, start.base.commit),
      worktree: placesOf(folder).worktree,
      origin: start.origin,
      base: start.base,
      findings: notices.filter((text) => text !== false).map((text): Finding => ({ kind: 'notice', text })),
    });
    lock = await takeLock(folder);
    for (const { name, content } of attachments) folder.write(`attachments/${name}`, content);
    folder.save(state);
    await clearOldWorktrees(project.checkout, settings.keep_days);
    return own({ folder, lock, repository, agents, state, isResumed: false }, host);
  } catch (error) {
    lock?.release();
    await agents.cursor.dispose();
    throw error;
  }
}

/** With a repository of dotfiles, every folder lies in one, and a run there would start from all that the user owns. */
function refuseHomeFolder({ checkout, cwd }: Project): void {
  if (!existsSync(homedir()) || !isWithin(checkout, realpathSync.native(homedir()))) return;
  throw new LoopError(
    'input',
    `The git repository around ${cwd} is ${checkout}, which holds your home folder. Run "git init" in the project's own folder.`,
  );
}

async function briefOf(
  project: Project,
  { from }: RunRequest,
  redact: (text: string) => Promise<string>,
): Promise<{ goal: string; source: Source }> {
  if (!('spec' in from) && !('plan' in from)) return { goal: from.goal ?? '', source: { kind: 'goal' } };
  const file = resolve(project.cwd, 'spec' in from ? from.spec : from.plan);
  const text = await redact(readUserFile(file));
  const real = realpathSync.native(file);
  const path = isWithin(project.checkout, real) ? gitPath(project.checkout, real) : null;
  if ('spec' in from) {
    const spec = requireSpec(text, from.spec);
    return { goal: spec.goal, source: { kind: 'spec', path, spec } };
  }
  const plan = readPlan(text);
  const tasks = plan.tasks.map((task, index) => ({
    ...task,
    id: `T${index + 1}`,
    files: task.files.map((one) => posix.join(project.folder, one)),
  }));
  return { goal: plan.goal, source: { kind: 'plan', path, tasks } };
}
