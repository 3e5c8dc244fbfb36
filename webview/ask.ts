import { html, nothing, type TemplateResult } from 'lit';
import type { Answer, AskView, RunView } from '../src/extension/protocol.ts';
import { commandButton } from './commands.ts';
import { addToDraft, draftNames, draftOf, now, send, setDraft } from './host.ts';
import { icon, onSubmitKeys, type Part, prose, SUBMIT_KEYS, textBox, time } from './parts.ts';
import { sayDraftOf } from './run.ts';

type Plan = Extract<AskView['subject'], { kind: 'plan' }>;

const MINUTE = 60_000;
const GATES = {
  G1: 'content',
  G2: 'plan',
  G3: 'dependency',
  G4: 'risk',
  G5: 'scope',
  G6: 'completion',
  G7: "Loop's own files",
};

/** A gate's question: what exactly is asked, why, and the answers. */
export function askCard(run: RunView, ask: AskView): TemplateResult {
  const { subject } = ask;
  const noteDraft = noteDraftOf(run.id, ask.id);
  const note = draftOf(noteDraft)?.trim();
  const replyDrafts =
    subject.kind === 'plan' ? subject.questions.map(({ question }) => replyDraftOf(run, question)) : [];
  const replies = replyDrafts.map((draft) => draftOf(draft)?.trim() ?? '');
  const answer = (choice: Answer['choice']) => (): void => {
    send({ kind: 'answer', run: run.id, id: ask.id, answer: { choice, note, replies } });
    const isNoteRead = choice === 'deny' || subject.kind === 'plan';
    if (isNoteRead) setDraft(noteDraft, undefined);
    // A bare no stops the run, which asks again when it is resumed.
    if (choice !== 'deny' || note) for (const draft of replyDrafts) setDraft(draft, undefined);
  };
  const isAction = subject.kind === 'action' || subject.kind === 'write';
  const yes = {
    action: 'Allow Once',
    write: 'Allow Once',
    commands: 'Allow',
    // Answers get a new design, which is then shown.
    plan: replies.some(Boolean) ? 'Send Answers' : 'Approve Plan',
    result: 'Accept',
  };
  // Whoever has typed a note means it to be read, so then the keys say no.
  const [ifYes, ifNo] = note ? ['secondary', 'primary'] : ['primary', 'secondary'];
  return html`<section class="ask" aria-label="Question" tabindex="-1" data-focus @keydown=${onSubmitKeys(answer(note ? 'deny' : 'once'))}>
    <p class="eyebrow">
      ${icon('bell-dot', 'attention')}<span class="grow clipped">${ask.gate} · ${GATES[ask.gate]}${ask.queued > 0 ? ` · ${ask.queued} more` : ''}</span>
      <span role="timer" title=${isAction ? 'Then it is denied' : 'Then the run pauses'}>${timeLeft(ask)} left</span>
    </p>
    <h2>${ask.title}</h2>
    <p class="about hint clipped">For: ${run.goal}</p>
    ${subjectOf(run, ask)}
    ${ask.isWhole ? nothing : html`<p>Only a part is shown. ${commandButton('showQuestion', 'link', run.id)}</p>`}
    <p class="hint">${prose(ask.reason)}</p>
    <div class="answers ${subject.kind === 'plan' ? 'pinned' : ''}">
    ${
      subject.kind === 'commands'
        ? nothing
        : html`<div class="composer">${textBox({ draft: noteDraft, label: isAction ? 'Deny with a note' : 'Comments (optional)' })}</div>`
    }
    <div class="buttons">
      <button class=${ifYes} title=${note ? nothing : SUBMIT_KEYS} @click=${answer('once')}>${yes[subject.kind]}</button>
      <button class=${ifNo} title=${note ? SUBMIT_KEYS : nothing} @click=${answer('deny')}>${isAction ? 'Deny' : note ? 'Send Back' : 'Stop Run'}</button>
    </div>
    ${isAction ? html`<button class="link" @click=${answer('always')}>Allow for the rest of this run</button>` : nothing}
    </div>
  </section>`;
}

/** A note whose question has gone without it, as when the time ran out, moves to the run's own box. */
export function keepUnreadNotes({ id, askId }: RunView): void {
  for (const name of draftNames()) {
    if (!name.startsWith(noteDraftOf(id, '')) || (askId !== null && name === noteDraftOf(id, askId))) continue;
    addToDraft(sayDraftOf(id), draftOf(name) ?? '');
    setDraft(name, undefined);
  }
}

/** Seconds that tick would hurry a reader who has plenty of time. */
function timeLeft({ deadline }: AskView): string {
  const ms = deadline - now();
  return time(ms > 5 * MINUTE ? Math.round(ms / MINUTE) * MINUTE : ms);
}

function subjectOf(run: RunView, ask: AskView): Part {
  const { subject } = ask;
  switch (subject.kind) {
    case 'action':
    case 'commands':
      return html`<pre class="exact">${subject.text}</pre>`;
    case 'write':
      return html`<div class="diff">
        <p class="path">${icon('edit')}<span>${subject.path}</span></p>
        <div class="lines" role="group" aria-label="Diff" tabindex="0">${subject.diff.trimEnd().split('\n').map(diffLine)}</div>
      </div>`;
    case 'result':
      return html`<p>${commandButton('diff', 'link', run.id)}</p>`;
    case 'plan':
      return html`<p>${prose(subject.summary)} ${commandButton('openPlan', 'link', run.id)}</p>
        ${subject.lists.map(planList)}
        ${subject.questions.length > 0 ? html`<h3>Questions</h3>` : nothing}
        ${subject.questions.map(
          ({ question, assumption }) => html`<p>${prose(question)}</p>
            <div class="composer">${textBox({ draft: replyDraftOf(run, question), label: question, placeholder: assumption })}</div>`,
        )}`;
  }
}

function planList({ title, items }: Plan['lists'][number]): TemplateResult {
  const areCommands = title === 'Checks' || title === 'Setup';
  return html`<div>
    <h3>${title}</h3>
    <ul class="plan">
      ${items.map(({ text, note }) => html`<li>${areCommands ? html`<code>${text}</code>` : prose(text)} <span class="detail">${note}</span></li>`)}
    </ul>
  </div>`;
}

function diffLine(line: string): TemplateResult {
  const kind = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : /^[@\\]/.test(line) ? 'muted' : '';
  return html`<pre class=${kind}>${line}</pre>`;
}

function noteDraftOf(run: string, ask: string): string {
  return `note ${run} ${ask}`;
}

/** By the question's words, since it has another id each time that it is asked. */
function replyDraftOf({ id }: RunView, question: string): string {
  return `reply ${id} ${question}`;
}
