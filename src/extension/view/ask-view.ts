import type { Ask } from '../../core/ask.ts';
import type { RunState } from '../../core/state.ts';
import { unique } from '../../core/text.ts';
import type { AskView } from '../protocol.ts';
import type { Room } from './room.ts';

const PROOFS = { 'new-test': 'new test', 'existing-check': 'existing check', review: 'review only' };

/** The oldest open question. */
export function askViewOf(state: RunState, room: Room): AskView | null {
  const [ask, ...queued] = state.asks;
  if (!ask) return null;
  const titles = { action: 'Allow this?', write: 'Allow this edit?', plan: 'Go ahead with this plan?' };
  const { kind } = ask.subject;
  return {
    id: room.text(ask.id, 1000),
    gate: ask.gate,
    title: kind === 'commands' || kind === 'result' ? room.text(ask.question, 300) : titles[kind],
    reason: room.text(reasonOf(ask), 2000),
    deadline: ask.deadline,
    queued: queued.length,
    subject: subjectOf(ask, state, room),
    isWhole: room.isWhole,
  };
}

/** A question with all that it is about, however long. */
export function askInFull({ gate, question, reason, subject }: Ask, state: RunState): string {
  const body = (): string[] => {
    switch (subject.kind) {
      case 'action':
        return [subject.text];
      case 'write':
        return [subject.diff];
      case 'commands':
        return subject.commands;
      case 'result':
        return [];
      case 'plan':
        return [
          state.design?.summary ?? '',
          ...planListsOf(state).map(({ title, items }) =>
            [title, ...items.map(({ text, note }) => `- ${text}${note && ` (${note})`}`)].join('\n'),
          ),
        ];
    }
  };
  return `${[`${gate}: ${question}`, reason, ...body()].join('\n\n')}\n`;
}

/** The action stands just above it, so the reason need not spell it out again. */
function reasonOf({ reason, subject }: Ask): string {
  const start = subject.kind === 'action' && `\`${subject.text}\` `;
  return start && reason.startsWith(start) ? `It ${reason.slice(start.length)}` : reason;
}

function subjectOf({ subject }: Ask, state: RunState, room: Room): AskView['subject'] {
  switch (subject.kind) {
    case 'action':
      return { kind: 'action', text: room.text(subject.text, 20_000) };
    case 'commands':
      return { kind: 'commands', text: room.text(subject.commands.join('\n'), 20_000) };
    case 'write':
      return { kind: 'write', path: room.text(subject.path, 1000), diff: room.text(subject.diff, 20_000) };
    case 'result':
      return subject;
    case 'plan':
      return {
        kind: 'plan',
        summary: room.text(state.design?.summary ?? '', 2000),
        lists: planListsOf(state)
          // Those that the user is asked have boxes of their own.
          .filter(({ title }) => title !== 'Assumptions' || subject.questions.length === 0)
          .map(({ title, items }) => ({
            title,
            items: room.some(items, 60, ({ text, note }) => ({
              text: room.text(text, 800),
              note: room.text(note, 400),
            })).items,
          })),
        questions: room.some(subject.questions, 20, ({ question, assumption }) => ({
          question: room.text(question, 800),
          assumption: room.text(assumption, 800),
        })).items,
      };
  }
}

function planListsOf({ design, checks }: RunState): Extract<AskView['subject'], { kind: 'plan' }>['lists'] {
  if (!design) return [];
  const commands = unique([...checks.map(({ command }) => command), ...design.checks]);
  const noteOn = (command: string): string =>
    design.replaces.includes(command) ? 'to be replaced' : design.checks.includes(command) ? 'proposed' : '';
  return [
    { title: 'Criteria', items: design.criteria.map(({ text, proof }) => ({ text, note: PROOFS[proof] })) },
    { title: 'Tasks', items: design.tasks.map(({ title, files }) => ({ text: title, note: files.join(', ') })) },
    { title: 'Setup', items: design.setup.map((text) => ({ text, note: 'proposed' })) },
    { title: 'Checks', items: commands.map((text) => ({ text, note: noteOn(text) })) },
    {
      title: 'Assumptions',
      items: design.questions.map(({ question, assumption }) => ({ text: question, note: assumption })),
    },
  ].filter(({ items }) => items.length > 0);
}
