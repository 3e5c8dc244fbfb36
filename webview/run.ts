import { html, nothing, type TemplateResult } from 'lit';
import type { RunEvent, RunView, View } from '../src/extension/protocol.ts';
import { activitySection, latestActivity } from './activity.ts';
import { commandButton, commandIcon } from './commands.ts';
import { convergenceSection } from './convergence.ts';
import {
  changesSection,
  checksSection,
  criteriaSection,
  issuesSection,
  notesSection,
  tasksSection,
} from './evidence.ts';
import { draftOf, isUnfolded, now, send, setUnfolded } from './host.ts';
import { headlineIcon, iconButton, type Part, prose, section, textBox, time } from './parts.ts';
import { phaseBar, timelineSection } from './timeline.ts';

interface Beside {
  changes: View['changes'];
  feed: RunEvent[];
  isAsking: boolean;
}

/** From the top: what is happening, what to do about it, why to trust it, and how it got there. */
export function runPage(run: RunView, { changes, feed, isAsking }: Beside): TemplateResult {
  const isWhole = isUnfolded('goal') ?? false;
  return html`<header>
      <h1><button class="goal" aria-expanded=${isWhole} @click=${() => setUnfolded('goal', !isWhole)}>${prose(run.goal)}</button></h1>
      ${standing(run, isAsking ? [] : feed)}
    </header>
    ${issuesSection(run)}${criteriaSection(run)}${changesSection(run, changes)}${tasksSection(run)}
    ${timelineSection(run)}${convergenceSection(run)}${checksSection(run)}${notesSection(run)}
    ${activitySection(run, feed)}${usageSection(run)}${composer(run)}`;
}

function standing(run: RunView, feed: RunEvent[]): TemplateResult {
  const { headline, explanation, advice, retryAt, isLive, steps, tools, id } = run;
  const toolbar = html`<span class="tools">${tools.map((name) => commandIcon(name, id))}</span>`;
  return html`<div class="standing ${isLive ? 'live' : `ended is-${headline.tone}`}" tabindex="-1" data-focus>
      <div class="headline">
        ${headlineIcon(headline)}
        <p class="grow" role="status">
          <strong>${headline.title}</strong> ${headline.qualifier ? html`<span class="qualifier">${headline.qualifier}</span>` : nothing}
        </p>
        ${isLive ? toolbar : nothing}
      </div>
      ${isLive ? phaseBar(run.timeline) : nothing}
      ${explanation ? html`<p class="explanation">${prose(explanation)}</p>` : nothing}
      ${retryAt === null ? nothing : html`<p class="hint" role="timer">Retrying in <strong>${time(retryAt - now())}</strong>. Waiting costs nothing.</p>`}
      ${headline.tone === 'busy' ? latestActivity(feed) : nothing}
      ${advice ? html`<p class="advice">${advice}</p>` : nothing}
      ${
        steps.length > 0
          ? html`<div class="buttons ${steps.length > 2 ? 'led' : ''}">
              ${steps.map((name, index) => commandButton(name, index === 0 ? 'primary' : 'secondary', id))}
            </div>`
          : nothing
      }
    </div>
    <div class="spent"><span class="grow">${run.spent}</span>${isLive ? nothing : toolbar}</div>`;
}

function usageSection({ facts }: RunView): TemplateResult {
  return section(
    { title: 'Budget and details', isOpen: false },
    () => html`<dl>${facts.map(({ label, value }) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`,
  );
}

function composer({ id, isLive, takesFeedback }: RunView): Part {
  if (!isLive && !takesFeedback) return nothing;
  // One draft serves both, so that a run that ends in mid-sentence takes nothing with it.
  const draft = `say ${id}`;
  const text = draftOf(draft)?.trim();
  const submit = (): void => {
    if (text) send({ kind: isLive ? 'steer' : 'continue', run: id, text, draft });
  };
  return html`<footer>
    <div class="composer">
      ${textBox({ draft, label: isLive ? 'Steer the agent' : 'Continue with feedback', submit })}
      ${iconButton('send', isLive ? 'Send' : 'Continue', submit, !text)}
    </div>
  </footer>`;
}
