import { html, nothing, render, type TemplateResult } from 'lit';
import { keyed } from 'lit/directives/keyed.js';
import type { RunEvent, ToSidebar, View } from '../src/extension/protocol.ts';
import { askCard, keepUnreadNotes } from './ask.ts';
import { memory, send, setClock, setDraft } from './host.ts';
import { headlineIcon, more } from './parts.ts';
import { runPage } from './run.ts';
import { startPage } from './start.ts';
import { noFolderPage } from './welcome.ts';

const MAX_FEED = 60;

const view: Partial<View> = {};
let feed: RunEvent[] = [];

window.addEventListener('message', ({ data }: MessageEvent<ToSidebar>) => receive(data));
memory.addEventListener('change', draw);
// Countdowns and the time in the current phase move by themselves.
setInterval(() => view.page?.kind === 'run' && view.page.isLive && draw(), 1000);
send({ kind: 'ready' });

function receive(message: ToSidebar): void {
  switch (message.kind) {
    case 'view':
      setClock(message.now);
      return show(message.part);
    case 'feed':
      feed = [...(message.isWhole ? [] : feed), ...message.events].slice(-MAX_FEED);
      return draw();
    case 'taken':
      return setDraft(message.draft, undefined);
    case 'focus':
      return document.querySelector<HTMLElement>('[data-focus]')?.focus();
  }
}

function show(part: Partial<View>): void {
  const subject = (): string => `${view.page?.kind === 'run' ? view.page.id : ''} ${view.ask?.id}`;
  const before = subject();
  const focused = document.hasFocus() ? document.activeElement : null;
  Object.assign(view, part);
  if (part.page?.kind === 'run') keepUnreadNotes(part.page);
  draw();
  // The keyboard must not be left nowhere when its button goes, nor be moved to a question that it could answer unread.
  if (focused?.isConnected === false) document.querySelector<HTMLElement>('.standing')?.focus({ preventScroll: true });
  if (subject() !== before) window.scrollTo(0, 0);
}

function draw(): void {
  if (view.page)
    render(html`<main aria-label="Loop">${otherRuns(view.others)}${pageOf(view.page)}</main>`, document.body);
}

function pageOf(page: View['page']): unknown {
  if (page.kind === 'no-folder') return noFolderPage();
  if (page.kind === 'start') return startPage(page);
  // A new question gets new buttons, so that a key meant for the last one cannot answer it.
  const ask = view.ask?.id === page.askId ? keyed(view.ask.id, askCard(page, view.ask)) : nothing;
  return keyed(page.id, html`${ask}${runPage(page, view.changes ?? null, feed)}`);
}

function otherRuns(others: View['others'] | undefined): TemplateResult | typeof nothing {
  if (!others?.items.length) return nothing;
  return html`<nav class="others" aria-label="Other runs">
    <p class="more">Other runs</p>
    ${others.items.map(
      ({ id, goal, headline }) =>
        html`<button class="row" title=${goal} @click=${() => send({ kind: 'command', name: 'showRun', run: id })}>
          ${headlineIcon(headline)}<span class="grow clipped">${goal}</span>
          <span class="aside clipped">${headline.title}</span>
        </button>`,
    )}
    ${more(others.more)}
  </nav>`;
}
