import { html, nothing, type TemplateResult } from 'lit';
import type { ChangeView, CheckView, CriterionView, RunView, Tone, View } from '../src/extension/protocol.ts';
import { send } from './host.ts';
import { icon, more, type Part, prose, section } from './parts.ts';

type Mark = [icon: string, tone: Tone | 'muted', meaning: string];

const CRITERIA: Record<CriterionView['status'], Mark> = {
  open: ['circle-large', 'muted', 'Open'],
  red: ['error', 'bad', 'Red'],
  proven: ['pass-filled', 'good', 'Proven'],
  judged: ['eye', 'muted', 'Judged by a model'],
  unmet: ['error', 'bad', 'Not met'],
};
const CHECKS: Record<CheckView['status'], Mark> = {
  green: ['pass', 'good', 'Passed'],
  flaky: ['warning', 'attention', 'Flaky'],
  tolerated: ['warning', 'attention', 'No worse than before'],
  red: ['error', 'bad', 'Failed'],
};
const PROOFS = {
  'new-test': 'Needs a failing test',
  'existing-check': 'By the existing checks',
  review: 'By review only',
};
const CHANGES = { added: 'diff-added', modified: 'diff-modified', deleted: 'diff-removed' };

export function criteriaSection({ id, criteria: { items, more: rest, proven } }: RunView): Part {
  if (items.length === 0) return nothing;
  const output = (log: string, tone: Tone, label: string): TemplateResult =>
    html`<button class="pill is-${tone}" title="Open the output" @click=${opens(id, 'record', log)}>${label}</button>`;
  const proof = ({ status, proof, red, green, judgement }: CriterionView): unknown => {
    const note =
      status === 'judged' ? 'Judged by a model, not proven' : status === 'unmet' ? `Not met: ${judgement}` : undefined;
    if (!red) return html`<span title=${judgement ?? nothing}>${note ?? PROOFS[proof]}</span>`;
    return html`${output(red, 'bad', 'Failed before')}${icon('arrow-small-right')}
      ${green ? output(green, 'good', 'Passes now') : html`<span>not green yet</span>`}${note ? html`<span>${note}</span>` : nothing}`;
  };
  return section(
    { title: 'Criteria', aside: `${proven} of ${items.length + rest} proven` },
    () => html`<ul>
        ${items.map(
          (criterion) => html`<li class="item">
            ${icon(...CRITERIA[criterion.status])}
            <div><p>${prose(criterion.text)}</p><p class="detail">${proof(criterion)}</p></div>
          </li>`,
        )}
      </ul>
      ${more(rest)}`,
  );
}

export function tasksSection({ tasks: { items, more: rest, done }, isLive, steps, timeline }: RunView): Part {
  if (items.length === 0) return nothing;
  const isImplementing = timeline.phases.some(({ name, status }) => name === 'implement' && status === 'current');
  const mark = (isDone: boolean, index: number): Mark => {
    if (isDone) return ['check', 'good', 'Done'];
    return isImplementing && index === done ? ['arrow-right', 'busy', 'Under way'] : ['circle-small', 'muted', 'To do'];
  };
  return section(
    {
      title: 'Tasks',
      aside: `${done} of ${items.length + rest} done`,
      isOpen: steps.includes('openPlan') || (isLive && items.length > 1 && items.length <= 12),
    },
    () => html`<ul>
        ${items.map(({ title, isDone }, index) => html`<li class="item tight">${icon(...mark(isDone, index))}<p>${prose(title)}</p></li>`)}
      </ul>
      ${more(rest)}`,
  );
}

export function issuesSection({ id, issues: { items, more: rest } }: RunView): Part {
  if (items.length === 0) return nothing;
  const tones = { P0: 'bad', P1: 'attention', P2: 'neutral' };
  return section(
    { title: 'Issues', aside: `${items.length + rest} open` },
    () => html`<ul>
        ${items.map(
          ({ severity, description, files }) => html`<li class="item">
            <span class="pill is-${tones[severity]}">${severity}</span>
            <div>
              <p>${prose(description)}</p>
              <p class="detail">${files.map((path) => html`<button class="link" @click=${opens(id, 'source', path)}>${path}</button>`)}</p>
            </div>
          </li>`,
        )}
      </ul>
      ${more(rest)}`,
  );
}

export function checksSection({ id, checks: { items, more: rest }, isLive }: RunView): Part {
  if (items.length === 0) return nothing;
  const passed = items.filter(({ status }) => status === 'green').length;
  return section(
    { title: 'Checks', aside: `${passed} of ${items.length + rest} green`, isOpen: !isLive && passed < items.length },
    () =>
      html`${items.map(
        ({
          command,
          status,
          detail,
          log,
        }) => html`<button class="row item" title="Open the output" @click=${opens(id, 'record', log)}>
        ${icon(...CHECKS[status])}<span><span class="mono">${command}</span><span class="detail">${detail}</span></span>
      </button>`,
      )}${more(rest)}`,
  );
}

export function changesSection({ id }: RunView, changes: View['changes']): Part {
  if (!changes) return nothing;
  const count = changes.items.length + changes.more;
  const row = ({ path, status, linesAdded, linesDeleted }: ChangeView): TemplateResult => {
    const slash = path.lastIndexOf('/');
    return html`<button class="row" title=${path} @click=${opens(id, 'change', path)}>
      ${icon(CHANGES[status], 'muted', status)}
      <span class="grow clipped">${path.slice(slash + 1)} <span class="aside">${path.slice(0, Math.max(slash, 0))}</span></span>
      ${linesAdded > 0 ? html`<span class="count plus">+${linesAdded}</span>` : nothing}
      ${linesDeleted > 0 ? html`<span class="count minus">−${linesDeleted}</span>` : nothing}
    </button>`;
  };
  return section(
    { title: 'Changes', aside: `${count} ${count === 1 ? 'file' : 'files'}` },
    () => html`${changes.items.map(row)}${more(changes.more)}`,
  );
}

export function notesSection({ notes: { items, more: rest } }: RunView, isOpen: boolean): Part {
  if (items.length === 0) return nothing;
  return section(
    { title: 'Worth knowing', aside: String(items.length + rest), isOpen },
    () =>
      html`<ul>${items.map(({ label, text }) => html`<li class="item"><p class="clamped" title=${text}><span class="muted">${label}:</span> ${prose(text)}</p></li>`)}</ul>${more(rest)}`,
  );
}

function opens(run: string, what: 'record' | 'source' | 'change', path: string): () => void {
  return () => send({ kind: 'open', run, what, path });
}
