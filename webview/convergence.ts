import { html, nothing, type TemplateResult } from 'lit';
import type { RunView } from '../src/extension/protocol.ts';
import { icon, type Part, section } from './parts.ts';

const MAX_PIPS = 10;

/** Whether the run is getting anywhere: its clean rounds, and what each cycle left open. */
export function convergenceSection({ convergence: { clean, needed, cycles }, isLive, headline }: RunView): Part {
  if (cycles.length === 0) return nothing;
  const most = Math.max(1, ...cycles.flatMap(({ failing, issues }) => [failing, issues]));
  const bar = (kind: string, count: number): TemplateResult =>
    html`<span class="column">${count}<span class="bar ${count > 0 ? kind : 'none'}" .style=${`--share: ${count / most}`}></span></span>`;
  const inWords = cycles.map(({ cycle, failing, issues }) => `cycle ${cycle}: ${failing} failing, ${issues} open`);
  const pips = Array.from({ length: Math.min(needed, MAX_PIPS) }, (_, round) =>
    round < clean ? icon('pass-filled', 'good') : icon('circle-large', 'muted'),
  );
  return section(
    { title: 'Convergence', aside: `${clean} of ${needed} clean rounds`, isOpen: isLive || headline.tone === 'bad' },
    () => html`<div class="chart" role="img" aria-label=${inWords.join('; ')}>
        ${cycles.map(
          ({ cycle, failing, issues }) => html`<span class="cycle">
            <span class="columns">${bar('failing', failing)}${bar('issues', issues)}</span>${cycles.length > 5 ? cycle : `Cycle ${cycle}`}
          </span>`,
        )}
      </div>
      <p class="legend">
        <span><span class="key failing"></span>Failing</span><span><span class="key issues"></span>Open issues</span><span>${pips}Clean rounds</span>
      </p>`,
  );
}
