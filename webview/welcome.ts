import { html, nothing, type TemplateResult } from 'lit';
import { commandButton } from './commands.ts';
import { send } from './host.ts';
import { icon, type Part } from './parts.ts';

export function noFolderPage(): TemplateResult {
  return welcome(html`<button class="primary" @click=${() => send({ kind: 'open-folder' })}>Open Folder</button>`);
}

export function signInPage(problem: string | null): TemplateResult {
  return welcome(html`${problemNote(problem)}${commandButton('login', 'primary')}${commandButton('setApiKey', 'secondary')}
    <p class="hint">Loop works on your own Cursor account.</p>`);
}

export function signInNote(problem: string | null): Part {
  const ways = html`${commandButton('login', 'link')} or ${commandButton('setApiKey', 'link')}`;
  return problemNote(problem ?? 'You are signed out.', ways);
}

export function problemNote(problem: string | null, fix: unknown = nothing): Part {
  return problem
    ? html`<p class="problem" role="alert">${icon('warning', 'attention')}<span>${problem} ${fix}</span></p>`
    : nothing;
}

export function howItWorks(): TemplateResult {
  return html`<ol class="how">
    <li>${icon('error', 'bad')}<span>Tests fail before the change</span></li>
    <li>${icon('pass', 'good')}<span>Loop sees them pass after it</span></li>
    <li>${icon('git-branch')}<span>You get a branch to review</span></li>
  </ol>`;
}

function welcome(actions: TemplateResult): TemplateResult {
  return html`<div class="welcome">
    <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
      <path d="M21.5 12a9.5 9.5 0 1 1-2.2-6.1M19.9 2.2v4.3h-4.3" />
      <path class="good" d="m7.9 12.3 2.9 2.9 5.3-5.4" />
    </svg>
    <h1>Type a goal.<br />Come back to evidence.</h1>
    ${howItWorks()}
    <div class="stack">${actions}</div>
  </div>`;
}
