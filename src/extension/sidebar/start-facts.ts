import { realpathSync } from 'node:fs';
import { findChecks } from '../../checks/find.ts';
import { LoopError, messageOf } from '../../core/errors.ts';
import type { Mode } from '../../core/steps.ts';
import { unique } from '../../core/text.ts';
import { withAgents } from '../../engine/agents.ts';
import { estimate } from '../../engine/estimate.ts';
import type { Host } from '../../engine/host.ts';
import { settingsFor } from '../../engine/project.ts';
import { findCheckout } from '../../system/paths.ts';
import { tickSignIn } from '../messages.ts';
import type { StartView } from '../protocol.ts';
import { roughly } from '../view/run-view.ts';

export interface ProjectFacts {
  mode: Mode;
  model: string;
  checks: string[];
  areFound: boolean;
  estimate: StartView['estimate'];
  problem?: string;
}

export interface AccountFacts {
  status: 'signed-out' | 'ready';
  models: StartView['models'];
  problem?: string;
}

/** What a run that started now would use. */
export function readProject(host: Host): ProjectFacts {
  try {
    const { mode, model = '', verify, max_cycles } = settingsFor(host).settings;
    const cwd = realpathSync.native(host.cwd);
    const checkout = findCheckout(cwd);
    const areFound = verify.length === 0;
    const checks = areFound ? findChecks(cwd, checkout ?? cwd).map(({ command }) => command) : verify;
    const { best, worst, basis } = estimate(checkout, { isSpec: false, maxCycles: max_cycles });
    const text = `About ${unique([best.calls, worst.calls]).join(' to ')} agent calls`;
    const tokens = `${roughly(best.tokens)} to ${roughly(worst.tokens)} tokens.`;
    return { mode, model, checks, areFound, estimate: { text, basis: `${tokens} ${basis}` } };
  } catch (error) {
    return { mode: 'auto', model: '', checks: [], areFound: true, estimate: null, problem: messageOf(error) };
  }
}

/** Asks Cursor, through the SDK in a process of its own. Other agents need no account. */
export async function readAccount(host: Host): Promise<AccountFacts> {
  try {
    const models = await withAgents(host.key, settingsFor(host).settings, async (agents) =>
      agents.names.includes('cursor') ? agents.cursor.models() : [],
    );
    tickSignIn();
    return { status: 'ready', models: models.map(({ id, displayName }) => ({ id, name: displayName })) };
  } catch (error) {
    const isAuth = error instanceof LoopError && error.kind === 'auth';
    const problem = isAuth && host.key === undefined ? undefined : messageOf(error);
    return { status: isAuth ? 'signed-out' : 'ready', models: [], problem };
  }
}
