import { html, nothing, svg, type TemplateResult } from 'lit';
import type { RunView, Timeline, Tone } from '../src/extension/protocol.ts';
import { now } from './host.ts';
import { icon, section, time } from './parts.ts';

/** As in the style sheet. */
const ROW = 20;
const GUTTER = 24;
const LANE = 4;

const MARKS: Record<Timeline['phases'][number]['status'], [icon: string, tone: Tone | 'muted']> = {
  pending: ['circle', 'muted'],
  current: ['circle-large-filled', 'busy'],
  done: ['circle-filled', 'neutral'],
  skipped: ['dash', 'muted'],
  halted: ['stop-circle', 'attention'],
};

/** The eleven phases as one thin bar. */
export function phaseBar({ phases }: Timeline): TemplateResult {
  const reached = phases.filter(({ status }) => status !== 'pending').length;
  return html`<div class="phase-bar" role="progressbar" aria-label="Phases" aria-valuenow=${reached} aria-valuemax=${phases.length}>
    ${phases.map(({ name, status }) => html`<span class=${status} title=${name}></span>`)}
  </div>`;
}

export function timelineSection({ timeline: { phases, since, loops }, isLive }: RunView): TemplateResult {
  const spent = ({ ms, status }: Timeline['phases'][number]): number =>
    ms + (status === 'current' && since !== null ? now() - since : 0);
  const aside = (phase: Timeline['phases'][number]): string =>
    phase.status === 'skipped' ? 'skipped' : spent(phase) >= 500 ? time(spent(phase)) : phase.visits > 0 ? '<1s' : '';
  const row = (phase: Timeline['phases'][number]): TemplateResult => {
    const { name, status, visits } = phase;
    return html`<li class=${status} aria-current=${status === 'current' ? 'step' : nothing}>
      ${icon(...MARKS[status], status)}
      <span class="grow clipped"><span class="name">${name}</span> ${visits > 1 ? html`<span class="aside">×${visits}</span>` : nothing}</span>
      <span class="aside">${aside(phase)}</span>
    </li>`;
  };
  const ways = loops.map(({ from, to, count }) => `from ${phases[from]?.name} back to ${phases[to]?.name}, ${count}×`);
  return section(
    { title: 'Phases', aside: time(phases.reduce((sum, phase) => sum + spent(phase), 0)), isOpen: isLive },
    () => html`<div class="timeline">
      <ol>${phases.map(row)}</ol>
      ${
        loops.length > 0
          ? html`<svg width=${GUTTER} height=${phases.length * ROW} role="img" aria-label="Loops: ${ways.join('; ')}">
              ${loops.toSorted((one, other) => one.from - one.to - (other.from - other.to)).map(arrowBack)}
            </svg>`
          : nothing
      }
    </div>`,
  );
}

/** Shorter loops lie inside longer ones. */
function arrowBack({ from, to }: Timeline['loops'][number], lane: number): TemplateResult {
  const [bottom, top] = [(from + 0.5) * ROW, (to + 0.5) * ROW];
  const left = Math.max(GUTTER - 11 - lane * LANE, 1);
  const right = GUTTER - 2;
  return svg`<path d="M${right} ${bottom}H${left + 6}q-6 0 -6 -6V${top + 6}q0 -6 6 -6H${right}m-3 -3l3 3l-3 3" />`;
}
