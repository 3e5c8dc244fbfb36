import { html, nothing, type TemplateResult } from 'lit';
import type { RunEvent, RunView, View } from '../src/extension/protocol.ts';
import { activitySection } from './activity.ts';
import { convergenceSection } from './convergence.ts';
import {
  changesSection,
  checksSection,
  criteriaSection,
  issuesSection,
  notesSection,
  tasksSection,
} from './evidence.ts';
import { draftOf, isUnfolded, send, setUnfolded } from './host.ts';
import { iconButton, type Part, prose, section, textBox } from './parts.ts';
import { standingCard } from './standing.ts';
import { timelineSection } from './timeline.ts';

/** From the top: what is happening, what to do about it, why to trust it, and how it got there. */
export function runPage(run: RunView, changes: View['changes'], feed: RunEvent[]): TemplateResult {
  const isWhole = isUnfolded('goal') ?? false;
  // A run that only waits for its result to be accepted is shown as one that has ended.
  const isAtWork = run.isLive && !changes;
  const [issues, criteria, tasks, checks] = [
    issuesSection(run),
    criteriaSection(run),
    tasksSection(run),
    checksSection(run),
  ];
  const [phases, convergence, notes] = [timelineSection(run), convergenceSection(run), notesSection(run, !isAtWork)];
  const activity = activitySection(run, feed);
  const sections = isAtWork
    ? [phases, issues, criteria, tasks, activity, convergence, checks, notes]
    : [issues, criteria, changesSection(run, changes), notes, checks, convergence, tasks, phases, activity];
  return html`<header>
      <h1>
        <button class="goal clamped" aria-expanded=${isWhole} @click=${() => setUnfolded('goal', !isWhole)}>${prose(run.goal)}</button>
      </h1>
      ${standingCard(run, feed)}
      <p class="spent">${run.spent}</p>
    </header>
    ${sections}${factsSection(run)}${composer(run)}`;
}

/** One draft serves for steering and for feedback, so that a run that ends in mid-sentence takes nothing with it. */
export function sayDraftOf(run: string): string {
  return `say ${run}`;
}

function factsSection({ facts }: RunView): TemplateResult {
  return section(
    { title: 'Budget and details', isOpen: false },
    () => html`<dl>${facts.map(({ label, value }) => html`<dt>${label}</dt><dd>${value}</dd>`)}</dl>`,
  );
}

function composer({ id, isLive, takesFeedback }: RunView): Part {
  if (!isLive && !takesFeedback) return nothing;
  const draft = sayDraftOf(id);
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
