import type { RunState } from '../../core/state.ts';
import { activityOf, statusOf } from '../../core/summary.ts';
import { provenCount, verdictOf } from '../../core/verdict.ts';
import type { Headline } from '../protocol.ts';

const WAITS = { usage: 'Out of usage', rate: 'Rate limited', retry: 'Retrying' };

/** The one account of where a run stands, for the sidebar, the tree, the status bar and notifications. */
export function headlineOf(state: RunState): Headline {
  if (state.taken?.how === 'discarded') return { tone: 'neutral', icon: 'trash', title: 'Discarded' };
  if (state.ending?.cause === 'plan-only') return { tone: 'neutral', icon: 'checklist', title: 'Plan ready' };
  if (state.ending?.cause === 'interrupted') return { tone: 'neutral', icon: 'debug-disconnect', title: 'Interrupted' };
  switch (statusOf(state)) {
    case 'running':
      return { tone: 'busy', icon: 'loading', title: activityOf(state) };
    case 'waiting':
      return state.wait && state.asks.length === 0
        ? { tone: state.wait.kind === 'usage' ? 'attention' : 'neutral', icon: 'watch', title: WAITS[state.wait.kind] }
        : { tone: 'attention', icon: 'bell-dot', title: 'Needs you' };
    case 'complete':
      return verdictHeadline(state);
    case 'paused':
      return { tone: 'neutral', icon: 'debug-pause', title: 'Paused' };
    case 'stopped':
      return { tone: 'neutral', icon: 'stop-circle', title: 'Stopped' };
    case 'blocked':
      return { tone: 'bad', icon: 'circle-slash', title: 'Blocked' };
    case 'failed':
      return { tone: 'bad', icon: 'error', title: 'Failed' };
  }
}

/** Such as "verified, 3 of 4 criteria proven". */
export function inWords({ title, qualifier }: Headline): string {
  return title.toLowerCase() + (qualifier ? `, ${qualifier}` : '');
}

function verdictHeadline(state: RunState): Headline {
  switch (verdictOf(state)) {
    case 'verified':
      return { tone: 'good', icon: 'verified-filled', title: 'Verified', qualifier: provenCount(state) };
    case 'checked':
      return { tone: 'neutral', icon: 'check', title: 'Checked', qualifier: 'no criterion proven' };
    case 'reviewed':
      return { tone: 'attention', icon: 'unverified', title: 'Reviewed', qualifier: 'not tested' };
  }
}
