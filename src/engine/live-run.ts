import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Control } from '../core/ask.ts';
import { LoopError } from '../core/errors.ts';
import type { RunEvent } from '../core/event.ts';
import { Halt } from '../core/halt.ts';
import type { MachineEvent } from '../core/machine.ts';
import type { Note } from '../core/notes.ts';
import type { Finding, RunState } from '../core/state.ts';
import type { Phase } from '../core/steps.ts';
import { duration, oneLine } from '../core/text.ts';
import type { RunFolder } from '../store/run-folder.ts';
import type { Repository } from '../workspace/repository.ts';
import type { Agents } from './agents.ts';
import { Asks, type Question } from './asks.ts';
import { type Places, placesOf } from './places.ts';
import type { Run } from './run.ts';
import type { RunLog } from './run-log.ts';

export interface RunParts extends Pick<Run, 'folder' | 'repository' | 'agents' | 'isResumed' | 'redact'> {
  log: RunLog;
  state(): RunState;
  send(event: MachineEvent): void;
}

/** Where the steps of a run meet the user's controls. */
export class LiveRun implements Run {
  readonly folder: RunFolder;
  readonly places: Places;
  readonly repository: Repository;
  readonly agents: Agents;
  readonly isResumed: boolean;
  readonly redact: Run['redact'];
  readonly #parts: RunParts;
  readonly #abort = new AbortController();
  readonly #asks = new Asks((asks) => this.note({ kind: 'asks', asks }));
  readonly #guided = new Set<(text: string) => void>();
  #attendants = 0;
  #windDown: Halt | undefined;
  #wake: AbortController | undefined;

  constructor(parts: RunParts) {
    this.#parts = parts;
    this.folder = parts.folder;
    this.places = placesOf(parts.folder, parts.state());
    this.repository = parts.repository;
    this.agents = parts.agents;
    this.isResumed = parts.isResumed;
    this.redact = parts.redact;
  }

  get state(): RunState {
    return this.#parts.state();
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  get isAttended(): boolean {
    return this.#attendants > 0;
  }

  note(note: Note): void {
    this.#parts.send({ type: 'note', note });
  }

  show(phase: Phase): void {
    this.#parts.send({ type: 'phase', phase });
  }

  log(kind: RunEvent['kind'], text: string): void {
    this.#parts.log.add(kind, text);
  }

  async find(kind: Finding['kind'], text: string): Promise<void> {
    this.log(kind === 'denial' ? 'gate' : /^A\d/.test(kind) ? 'audit' : 'notice', text);
    this.note({ kind: 'finding', finding: { kind, text: oneLine(await this.redact(text.slice(0, 20_000)), 600) } });
  }

  async ask(question: Question, key: string, timeoutMs: number): Promise<Answer | undefined> {
    this.signal.throwIfAborted();
    this.log('ask', `${question.gate} asks: ${question.question}`);
    const answer = await this.#asks.ask(question, key, timeoutMs);
    this.signal.throwIfAborted();
    const said = answer && { once: 'allowed', always: 'allowed for this run', deny: 'denied' }[answer.choice];
    this.log('gate', `${question.gate} ${said ?? 'got no answer'}${answer?.note ? `: ${answer.note}` : ''}`);
    return answer;
  }

  async wait(wait: NonNullable<RunState['wait']>): Promise<void> {
    this.proceed();
    this.#wake = new AbortController();
    this.note({ kind: 'wait', wait });
    this.log('wait', `${wait.reason} Waiting ${duration(wait.until - Date.now())}.`);
    await sleep(Math.max(0, wait.until - Date.now()), undefined, { signal: this.#wake.signal }).catch(() => {});
    this.#wake = undefined;
    this.note({ kind: 'wait', wait: null });
    this.proceed();
  }

  onGuidance(listener: (text: string) => void): () => void {
    this.#guided.add(listener);
    return () => this.#guided.delete(listener);
  }

  /** Notes that a person has come, and returns their leaving. */
  attend(): () => void {
    this.#attendants++;
    return () => this.#attendants--;
  }

  /** Throws if the run is to begin nothing new. */
  proceed(): void {
    this.signal.throwIfAborted();
    if (this.#windDown) throw this.#windDown;
  }

  withdrawAsks(): void {
    this.#asks.withdraw();
  }

  halt(halt: Halt): void {
    this.#abort.abort(halt);
    this.#wake?.abort();
    this.#asks.withdraw();
  }

  async control(control: Control): Promise<void> {
    switch (control.kind) {
      case 'stop':
        return this.halt(new Halt('stopped', 'Stopped at your request'));
      case 'release':
        return this.halt(new Halt('interrupted', 'Its window or terminal closed, or it moved to the background'));
      case 'wind-down':
        this.#windDown = new Halt('wind-down', 'Wound down at your request; report.md is the handoff note');
        this.log('notice', 'Winding down: the run pauses when this step ends.');
        // These steps are nothing but a question.
        if (['approvePlan', 'approveResult'].includes(this.state.step) && this.state.asks.length > 0)
          this.halt(this.#windDown);
        return this.#wake?.abort();
      case 'retry':
        if (!this.#wake) throw new LoopError('input', 'The run is not waiting for capacity.');
        return this.#wake.abort();
      case 'prompt': {
        const text = await this.redact(control.text);
        this.note({ kind: 'guidance', text });
        this.log('notice', `You said: ${text}`);
        for (const listener of this.#guided) listener(text);
        return;
      }
      case 'answer': {
        const { choice, note, replies } = control.answer;
        const answer = {
          choice,
          note: note && (await this.redact(note.trim())),
          replies: replies && (await Promise.all(replies.map(this.redact))),
        };
        return this.#asks.answer(control.id, answer);
      }
    }
  }
}
