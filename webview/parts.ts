import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Headline, Tone } from '../src/extension/protocol.ts';
import { draftOf, isUnfolded, setDraft, setUnfolded } from './host.ts';

export type Part = TemplateResult | typeof nothing;

const DURATION = new Intl.DurationFormat('en', { style: 'narrow' });
export const SUBMIT_KEYS = navigator.userAgent.includes('Mac') ? '⌘Enter' : 'Ctrl+Enter';

/** @param meaning Spoken in its place. Without one, it is decoration. */
export function icon(name: string, tone: Tone | 'muted' | '' = '', meaning?: string): TemplateResult {
  const classes = `codicon codicon-${name} ${tone} ${name === 'loading' ? 'codicon-modifier-spin' : ''}`;
  return meaning
    ? html`<span class=${classes} role="img" aria-label=${meaning} title=${meaning}></span>`
    : html`<span class=${classes} aria-hidden="true"></span>`;
}

export function headlineIcon({ icon: name, tone }: Headline): TemplateResult {
  return icon(name, tone);
}

export function iconButton(name: string, label: string, act: () => void, isDisabled = false): TemplateResult {
  return html`<button class="tool" title=${label} aria-label=${label} ?disabled=${isDisabled} @click=${act}>${icon(name)}</button>`;
}

/** Text as it is, but for `code spans`. No other markup is read. */
export function prose(text: string): unknown[] {
  return text.split(/`([^`\n]+)`/).map((piece, index) => (index % 2 === 1 ? html`<code>${piece}</code>` : piece));
}

/** A part that folds, and stays as the user left it. */
export function section(
  { title, aside = '', isOpen = true }: { title: string; aside?: string; isOpen?: boolean },
  body: () => unknown,
): TemplateResult {
  const unfolded = isUnfolded(title) ?? isOpen;
  return html`<section aria-label=${title}>
    <h2>
      <button class="fold" aria-expanded=${unfolded} @click=${() => setUnfolded(title, !unfolded)}>
        ${icon(unfolded ? 'chevron-down' : 'chevron-right')}<span class="title">${title}</span>
        <span class="aside clipped">${aside}</span>
      </button>
    </h2>
    ${unfolded ? html`<div class="body">${body()}</div>` : nothing}
  </section>`;
}

export function more(count: number): Part {
  return count > 0 ? html`<p class="more">and ${count.toLocaleString('en')} more</p>` : nothing;
}

/** A box that grows with its text, and keeps it under the name `draft`. */
export function textBox(box: {
  draft: string;
  label: string;
  placeholder?: string;
  submit?: () => void;
}): TemplateResult {
  const onKey = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || !box.submit) return;
    event.preventDefault();
    event.stopPropagation();
    box.submit();
  };
  return html`<textarea
    rows="1"
    aria-label=${box.label}
    placeholder=${box.placeholder ?? box.label}
    .value=${live(draftOf(box.draft) ?? '')}
    @input=${(event: Event) => setDraft(box.draft, valueOf(event) || undefined)}
    @keydown=${onKey}
  ></textarea>`;
}

export function valueOf({ target }: Event): string {
  return (target as HTMLInputElement).value;
}

/** Calls `act` on Ctrl+Enter or ⌘Enter. */
export function onSubmitKeys(act: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    act();
  };
}

/** In its two largest units, such as "1m 12s". */
export function time(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const units =
    minutes < 60 ? { minutes, seconds: seconds % 60 } : { hours: Math.floor(minutes / 60), minutes: minutes % 60 };
  return DURATION.format(units) || '0s';
}
