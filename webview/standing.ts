import { html, nothing, type TemplateResult } from 'lit';
import type { RunEvent, RunView } from '../src/extension/protocol.ts';
import { latestActivity } from './activity.ts';
import { commandButton, commandTool } from './commands.ts';
import { now } from './host.ts';
import { headlineIcon, type Part, prose, time } from './parts.ts';
import { phaseBar } from './timeline.ts';

/** Where the run stands, why, and what can be done about it. */
export function standingCard(run: RunView, feed: RunEvent[]): TemplateResult {
  const { headline, explanation, advice, isLive, id } = run;
  const tools = html`<span class="tools">${run.tools.map((name) => commandTool(name, id))}</span>`;
  return html`<div class="standing ${isLive ? 'live' : `ended is-${headline.tone}`}" role="group" aria-label="Where the run stands" tabindex="-1" data-focus>
    <div class="headline">
      ${headlineIcon(headline)}
      <p role="status"><strong>${headline.title}</strong> <span class="qualifier">${headline.qualifier}</span></p>
    </div>
    ${headline.tone === 'busy' ? latestActivity(feed) : nothing}
    ${explanation ? html`<p class="explanation">${prose(explanation)}</p>` : nothing}
    ${countdown(run)}
    ${advice ? html`<p class="advice">${advice}</p>` : nothing}
    ${stepButtons(run)}
    ${isLive ? html`<div class="progress">${phaseBar(run.timeline)}${tools}</div>` : tools}
  </div>`;
}

function countdown({ retryAt }: RunView): Part {
  if (retryAt === null) return nothing;
  return html`<p class="hint" role="timer">Retrying in <strong>${time(retryAt - now())}</strong>. Waiting costs nothing.</p>`;
}

function stepButtons({ steps, id }: RunView): Part {
  if (steps.length === 0) return nothing;
  return html`<div class="buttons ${steps.length > 2 ? 'led' : ''}">
    ${steps.map((name, index) => commandButton(name, index === 0 ? 'primary' : 'secondary', id))}
  </div>`;
}
