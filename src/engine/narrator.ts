import type { Activity } from '../agents/port.ts';
import { DESIGN_HEADING, withoutReport } from '../core/reply.ts';
import { type AgentStep, PHASES } from '../core/steps.ts';
import type { Run } from './run.ts';

const MAX_PARAGRAPH = 20_000;

/** Turns an agent's stream into events and phases. Text goes by whole paragraphs, so that redaction sees each secret whole. */
export class Narrator {
  hasSeenTools = false;
  readonly #run: Run;
  readonly #step: AgentStep;
  #pending = '';
  #isInReport = false;

  constructor(run: Run, step: AgentStep) {
    this.#run = run;
    this.#step = step;
  }

  hear(activity: Extract<Activity, { kind: 'text' | 'tool' | 'warning' }>): void {
    if (activity.kind === 'text') return this.#read(activity.text);
    if (activity.kind === 'warning') return void this.#run.find('notice', activity.text);
    this.hasSeenTools = true;
    this.flush();
    this.#run.log('tool', `${activity.name} ${activity.target.replace(`${this.#run.state.worktree}/`, '')}`.trim());
    if (this.#step === 'tests' && /edit|write/i.test(activity.name)) this.#run.show('write tests');
  }

  flush(): void {
    this.#say(this.#pending);
    this.#pending = '';
    this.#isInReport = false;
  }

  #read(text: string): void {
    const paragraphs = (this.#pending + text).split(/\n\s*\n/);
    const last = paragraphs.pop() ?? '';
    const isHuge = last.length > MAX_PARAGRAPH;
    this.#pending = isHuge ? '' : last;
    for (const paragraph of isHuge ? [...paragraphs, last] : paragraphs) this.#say(paragraph);
  }

  #say(paragraph: string): void {
    if (this.#isInReport) return;
    const words = withoutReport(paragraph.slice(0, MAX_PARAGRAPH));
    this.#isInReport = words.length < Math.min(paragraph.length, MAX_PARAGRAPH);
    if (words.trim()) this.#run.log('say', words.trim());
    if (this.#step !== 'design') return;
    for (const [, heading = ''] of words.matchAll(DESIGN_HEADING)) {
      const phase = PHASES.find((name) => name.startsWith(heading.toLowerCase()));
      if (phase) this.#run.show(phase);
    }
    if (this.#isInReport) this.#run.show('plan');
  }
}
