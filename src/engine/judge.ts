import { join, resolve } from 'node:path';
import { createPatch } from 'diff';
import { findRegistries } from '../agents/cursor/registries.ts';
import { sdkDataFolder } from '../agents/cursor/sdk-data.ts';
import type { Call } from '../agents/port.ts';
import type { Action, Decision } from '../core/action.ts';
import type { Answer, Ask } from '../core/ask.ts';
import { digest } from '../core/digest.ts';
import type { Scope } from '../core/scope.ts';
import { clip, oneLine } from '../core/text.ts';
import { createGatekeeper, type Gatekeeper } from '../gates/gatekeeper.ts';
import { readIfPresent } from '../system/files.ts';
import { gitPath, isWithin } from '../system/paths.ts';
import type { Run } from './run.ts';

type Ruling = Awaited<ReturnType<Call['judge']>>;
type Asking = Extract<Decision, { verdict: 'ask' }>;

const BRIEF_ASK_MS = 2 * 60_000;
const MAX_SHOWN = 20_000;

/** The gates of one step: what the gatekeeper decides, and what the user answers where it asks. */
export class Judge {
  /** Files in the worktree that the agent wrote on purpose, with its write tool. */
  readonly written = new Set<string>();
  readonly #run: Run;
  readonly #scope: Scope;
  readonly #cwd: string;
  /** Each answer, with the stream on which it was last used. */
  readonly #answers = new Map<string, { answer: Answer; stream: number }>();
  #gatekeeper: Gatekeeper;
  #stream = 0;

  constructor(run: Run, scope: Scope) {
    this.#run = run;
    this.#scope = scope;
    this.#cwd = join(run.state.worktree, run.state.folder);
    this.#gatekeeper = this.#newGatekeeper();
  }

  /** A new turn has a new shell. */
  newTurn(): void {
    this.#gatekeeper = this.#newGatekeeper();
    this.newStream();
  }

  /** The agent may now try again what it was allowed on a stream that dropped. */
  newStream(): void {
    this.#stream++;
  }

  async judge(action: Action, speaker?: string): Promise<Ruling> {
    const run = this.#run;
    const decision = await this.#gatekeeper.judge(action, speaker);
    const described = this.#describe(action);
    if (decision.verdict !== 'allow') {
      const { gate, reason, advice } = decision;
      const refusal = decision.verdict === 'ask' ? await this.#ask(action, decision) : reason;
      if (refusal !== undefined) {
        const shown = oneLine(await run.redact(described.slice(0, MAX_SHOWN)));
        await run.find('denial', `${gate} denied \`${shown}\`: ${refusal}`);
        return { allowed: false, message: `Loop's gate ${gate} denied this. ${refusal} ${advice}` };
      }
    }
    run.log('allow', described);
    if (action.kind === 'write') this.written.add(this.#pathOf(action.path));
    for (const name of decision.verdict === 'deny' ? [] : decision.dependencies) await run.find('dependency', name);
    return { allowed: true };
  }

  /** Whether Loop may run a command that an agent proposed. Each starts in a shell of its own. */
  async admits(command: string): Promise<boolean> {
    this.#gatekeeper = this.#newGatekeeper();
    return (await this.judge({ kind: 'shell', command, shell: 'bash' })).allowed;
  }

  /** Why the action may not go ahead, or undefined if it may. */
  async #ask(action: Action, { gate, reason, brief }: Asking): Promise<string | undefined> {
    const run = this.#run;
    // The same words can do something else in another folder. The reason then differs.
    const kind = digest(`${gate} ${this.#describe(action)} ${reason}`);
    if (run.state.allowed.includes(kind)) return undefined;

    const key = digest(kind + (action.kind === 'write' ? action.content : ''));
    const known = this.#answers.get(key);
    const stream = this.#stream;
    let answer = known && (known.answer.choice === 'deny' || known.stream < stream) ? known.answer : undefined;
    if (!answer && brief && !run.isAttended) return `${reason} Nobody is here to approve it.`;
    if (!answer) {
      const limit = run.state.settings.gate_timeout_seconds * 1000;
      const subject = await this.#subjectOf(action);
      const question = `Allow ${subject.kind === 'action' ? oneLine(subject.text) : this.#describe(action)}?`;
      answer = await run.ask(
        { gate, question, reason: await run.redact(reason), subject },
        key,
        brief ? Math.min(BRIEF_ASK_MS, limit) : limit,
      );
    }
    if (!answer) return `${reason} The user did not answer in time.`;
    this.#answers.set(key, { answer, stream: Math.max(stream, this.#answers.get(key)?.stream ?? 0) });
    if (answer.choice === 'always') run.note({ kind: 'allowed', action: kind });
    if (answer.choice !== 'deny') return undefined;
    return `The user said no${answer.note ? `: "${answer.note}"` : ''}. ${reason}`;
  }

  async #subjectOf(action: Action): Promise<Ask['subject']> {
    const shown = async (text: string): Promise<string> =>
      clip(await this.#run.redact(text.slice(0, 2 * MAX_SHOWN)), MAX_SHOWN);
    if (action.kind !== 'write') return { kind: 'action', text: await shown(this.#describe(action)) };
    const path = this.#pathOf(action.path);
    const before = readIfPresent(resolve(this.#cwd, action.path)) ?? '';
    const patch = createPatch(path, before, action.content, undefined, undefined, { timeout: 1000 });
    return { kind: 'write', path, diff: await shown(patch?.slice(patch.indexOf('\n@@') + 1) ?? action.content) };
  }

  #describe(action: Action): string {
    if (action.kind === 'shell') return action.command;
    if (action.kind === 'tool') return `${action.name} ${JSON.stringify(action.input) ?? ''}`;
    return `${action.kind} ${this.#pathOf(action.path)}`;
  }

  /** From the worktree's top, where it lies inside. */
  #pathOf(path: string): string {
    const { worktree } = this.#run.state;
    const full = resolve(this.#cwd, path);
    return isWithin(worktree, full) ? gitPath(worktree, full) : full;
  }

  #newGatekeeper(): Gatekeeper {
    const { folder, repository, state } = this.#run;
    const spill = join(sdkDataFolder(this.#run.places.scratch), 'projects');
    const { mode, allow, deny } = state.settings;
    const places = {
      worktree: state.worktree,
      cwd: this.#cwd,
      checkout: folder.checkout,
      gitDir: repository.commonDir,
    };
    // The checkout says what is usual, since the agent can change the worktree.
    const registries = (): Promise<string[]> => findRegistries([folder.checkout, join(folder.checkout, state.folder)]);
    return createGatekeeper({
      ...places,
      mode,
      allow,
      deny,
      spill,
      registries,
      branch: state.branch,
      scope: this.#scope,
    });
  }
}
