import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { invocationOf } from '../checks/invocation.ts';
import type { Scope } from '../core/scope.ts';
import type { RunState } from '../core/state.ts';
import type { AgentStep } from '../core/steps.ts';
import { unique } from '../core/text.ts';
import type { Bench } from './bench.ts';

/** What a call at this step may change. */
export async function scopeOf(bench: Bench, state: RunState, step: AgentStep): Promise<Scope> {
  const { source, design, proofs, dispute } = state;
  const { cwd, checkout } = bench.worktree;
  const redBase = state.redBase ?? state.base;
  const spec = source.kind === 'spec' ? source.spec : undefined;
  const fromTop = (paths: string[] = []): string[] => paths.map((path) => posix.join(state.folder, path));
  const planned = design?.tasks.flatMap((task) => task.files) ?? [];
  const proofFiles = proofs.flatMap((proof) => proof.files);
  // Whoever rules on a disputed file may change it.
  const disputed = step === 'tests' && dispute ? [repoPath(state, dispute.subject)] : [];
  const isReleased = (path: string): boolean =>
    state.designs > 1 && planned.includes(path) && !proofFiles.includes(path);
  return {
    step,
    named: state.designs === 0 ? null : unique([...planned, ...disputed]),
    disputed: disputed[0],
    scaffolding: await bench.changedSince(state.base, redBase),
    frozen: state.frozen.filter((path) => !isReleased(path)),
    inline: state.inline,
    allowed: fromTop(spec?.allowed.paths),
    forbidden: [...fromTop(spec?.forbidden.paths), ...(source.kind !== 'goal' && source.path ? [source.path] : [])],
    submodules: await checkout.submodules(),
    commands: unique(
      [...state.checks, ...proofs].flatMap(({ command }) => invocationOf(command, cwd, checkout.path).sources),
    ),
    existed: await existedFor(bench, state, step),
  };
}

/** The tests step may change its own earlier files, but not the implementer's. */
async function existedFor(bench: Bench, state: RunState, step: AgentStep): Promise<Scope['existed']> {
  const redBase = state.redBase ?? state.base;
  if (step !== 'tests') return bench.existedBy(redBase);
  const [inBase, implemented] = await Promise.all([
    bench.existedBy(state.base),
    bench.changedSince(redBase, state.head),
  ]);
  return (path) => inBase(path) || implemented.includes(path);
}

/** A path as an agent wrote it, from the worktree's top. */
export function repoPath({ worktree, folder }: RunState, given: string): string {
  const top = `${worktree.replaceAll('\\', '/')}/`;
  const path = posix.normalize(given.replaceAll('\\', '/').replace(/^`|`$/g, ''));
  if (path.startsWith(top)) return path.slice(top.length);
  // `shop/x` in the package `shop` is meant from the top, unless the package has a `shop` of its own.
  const isFromTop = folder && path.startsWith(`${folder}/`) && !existsSync(join(worktree, folder, folder));
  return isFromTop ? path : posix.join(folder, path);
}
