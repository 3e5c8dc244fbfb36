import { html, type TemplateResult } from 'lit';
import type { RunEvent, RunView, Tone } from '../src/extension/protocol.ts';
import { commandButton } from './commands.ts';
import { icon, prose, section } from './parts.ts';

const MARKS: Record<RunEvent['kind'], [icon: string, tone: Tone | 'muted']> = {
  step: ['arrow-right', 'neutral'],
  say: ['comment', 'muted'],
  tool: ['tools', 'muted'],
  allow: ['check', 'muted'],
  ask: ['question', 'attention'],
  gate: ['shield', 'attention'],
  audit: ['law', 'attention'],
  check: ['beaker', 'muted'],
  wait: ['watch', 'attention'],
  notice: ['info', 'muted'],
  warning: ['warning', 'attention'],
  end: ['milestone', 'neutral'],
};

/** What happened last within the present step, on one line. */
export function latestActivity(feed: RunEvent[]): TemplateResult {
  const last = feed.at(-1);
  return html`<p class="latest clipped">${last && last.kind !== 'step' ? withoutHeading(last.text) : ''}</p>`;
}

/** Newest first, so that nothing need scroll for the latest to be seen. */
export function activitySection({ id, isLive }: RunView, feed: RunEvent[]): TemplateResult {
  const row = ({ at, kind, text }: RunEvent): TemplateResult =>
    html`<li class="item tight from-${kind}" title=${new Date(at).toLocaleTimeString()}>${icon(...MARKS[kind])}<p class="clamped">${prose(withoutHeading(text))}</p></li>`;
  return section(
    { title: 'Activity', isOpen: isLive },
    () =>
      html`<ol class="feed" aria-label="Latest events" tabindex="0">${feed.toReversed().map(row)}</ol><p class="more">${commandButton('showLog', 'link', id)}</p>`,
  );
}

function withoutHeading(text: string): string {
  return text.replace(/^#{1,6} /, '');
}
