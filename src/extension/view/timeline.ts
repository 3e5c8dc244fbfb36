import type { RunState } from '../../core/state.ts';
import { PHASES, type Phase } from '../../core/steps.ts';
import type { Timeline } from '../protocol.ts';

/** One call can pass through a phase without announcing it, so such a phase was skipped only if the call was. */
const CALL_BEGINS_AT: Partial<Record<Phase, Phase>> = {
  direction: 'requirements',
  solution: 'requirements',
  plan: 'requirements',
  'write tests': 'test plan',
  audit: 'review',
};

/** The eleven phases, with the time spent in each and every way back that the run has taken. */
export function timelineOf({ timeline, ending, step }: RunState): Timeline {
  const visits = timeline.flatMap(({ phase, at }, index) =>
    phase ? [{ phase, place: PHASES.indexOf(phase), ms: (timeline[index + 1]?.at ?? at) - at }] : [],
  );
  const last = timeline.at(-1);
  const since = !ending && last?.phase ? last.at : null;
  const position = ending?.cause === 'complete' ? PHASES.length : (visits.at(-1)?.place ?? -1);
  const isHalted = ending !== null && step !== 'approvePlan' && step !== 'approveResult';

  const statusOf = (name: Phase, place: number): Timeline['phases'][number]['status'] => {
    if (place > position) return 'pending';
    if (place === position) return since !== null ? 'current' : isHalted ? 'halted' : 'done';
    return visits.some(({ phase }) => phase === (CALL_BEGINS_AT[name] ?? name)) ? 'done' : 'skipped';
  };
  const phases = PHASES.map((name, place) => {
    const own = visits.filter(({ phase }) => phase === name);
    return { name, status: statusOf(name, place), visits: own.length, ms: own.reduce((sum, { ms }) => sum + ms, 0) };
  });

  const loops: Timeline['loops'] = [];
  for (const [index, { place: to }] of visits.entries()) {
    const from = visits[index - 1]?.place ?? 0;
    if (to >= from) continue;
    const known = loops.find((loop) => loop.from === from && loop.to === to);
    if (known) known.count++;
    else loops.push({ from, to, count: 1 });
  }
  return { phases, since, loops };
}
