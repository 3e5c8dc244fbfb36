import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Fault } from '../../core/capacity.ts';
import { paragraphs } from '../../core/markdown.ts';
import type { Settings } from '../../core/settings.ts';
import { runShell } from '../../system/shell.ts';
import { classify, FaultError, faultOf } from '../faults.ts';
import { applyOverlay, restoreOverlay } from '../overlay.ts';
import type { Call, Conversation, Reply } from '../port.ts';
import { Tail } from '../tail.ts';
import { Watchdog } from '../watchdog.ts';
import type { Preset, TurnContext } from './preset.ts';
import { type Exchange, fullPrompt, withoutEcho } from './prompt.ts';

/** What bash exits with when a program cannot be run, or is not there. */
const CANNOT_RUN = [126, 127];
const ERROR_LINES = 8;
const ERROR_LENGTH = 2000;

/** One call of a command-line agent. Each turn is one run of its program. */
export class CommandConversation implements Conversation {
  readonly #call: Call;
  readonly #settings: Settings;
  readonly #preset: Preset;
  readonly #earlier: Exchange[] = [];
  #overlaid: Promise<void> | undefined;
  #turn: { stop: AbortController; done: Promise<unknown> } | undefined;

  constructor(call: Call, settings: Settings, preset: Preset) {
    this.#call = call;
    this.#settings = settings;
    this.#preset = preset;
  }

  async send(prompt: string, images: string[]): Promise<Reply> {
    const stop = new AbortController();
    const fail = (fault: Fault): void => stop.abort(new FaultError(fault));
    const watchdog = new Watchdog(this.#settings, fail);
    const rules = paragraphs(this.#call.rules.global.trim(), this.#call.rules.step, this.#preset.advice);
    const done = this.#run(fullPrompt(prompt, images, rules, this.#earlier), { watchdog, fail }, stop.signal);
    this.#turn = { stop, done };
    try {
      const text = await done;
      this.#earlier.push({ prompt, reply: text });
      return { text };
    } catch (error) {
      this.#call.signal.throwIfAborted();
      return { fault: faultOf(error) };
    } finally {
      watchdog.stop();
    }
  }

  /** The program has read all its input by now. */
  steer(): void {}

  async close(): Promise<{ cents: null }> {
    this.#turn?.stop.abort(new FaultError({ kind: 'fatal', message: 'The call has ended.' }));
    await this.#turn?.done.catch(() => {});
    await restoreOverlay(this.#call.scratch);
    return { cents: null };
  }

  async #run(prompt: string, watch: Pick<TurnContext, 'watchdog' | 'fail'>, stop: AbortSignal): Promise<string> {
    const call = this.#call;
    mkdirSync(call.scratch, { recursive: true });
    const folder = mkdtempSync(join(call.scratch, `${call.step}-`));
    const promptFile = join(folder, 'prompt.md');
    writeFileSync(promptFile, prompt);
    const overlay = { files: [], caches: this.#preset.caches };
    await (this.#overlaid ??= restoreOverlay(call.scratch).then(() =>
      applyOverlay(call.worktree, call.scratch, overlay),
    ));

    const launch = this.#preset.launch({ call, settings: this.#settings, folder, promptFile, ...watch });
    const output = new Tail();
    const errors = new Tail(100_000);
    const { exitCode } = await runShell(launch.command, {
      runId: call.runId,
      cwd: call.cwd,
      env: {
        ...call.env,
        ...launch.env,
        LOOP_PROMPT_FILE: promptFile,
        LOOP_STEP: call.step,
        LOOP_MODEL: call.model ?? '',
      },
      input: prompt,
      timeoutMs: this.#settings.max_hours * 3_600_000,
      signal: AbortSignal.any([call.signal, stop]),
      onOutput(chunk, stream) {
        watch.watchdog.progress();
        if (stream === 'stderr') return errors.add(chunk);
        const text = launch.read?.(chunk) ?? chunk;
        output.add(text);
        if (text) call.onActivity({ kind: 'text', text: stripVTControlCharacters(text) });
      },
    });

    const own = (text: string): string => withoutEcho(stripVTControlCharacters(text), prompt);
    const reply = exitCode === 0 ? launch.reply(output.text) : undefined;
    if (reply !== undefined) return own(reply);
    throw new FaultError(this.#faultOf(exitCode, [errors.text, output.text].map(own), prompt));
  }

  /** An agent prints its error last, on either stream. Standard error is asked first, as it holds no prose. */
  #faultOf(exitCode: number | null, streams: string[], prompt: string): Fault {
    const endings = streams.map((text) => lastLines(text, prompt)).filter(Boolean);
    const faults = endings.map((message) => classify({ message }, this.#settings));
    const fault =
      faults.find(({ kind }) => kind !== 'transient') ?? faults[0] ?? classify({ message: '' }, this.#settings);
    const kind = CANNOT_RUN.includes(exitCode ?? 0) ? 'fatal' : fault.kind;
    const how = exitCode === null ? 'was ended by a signal' : `exited with code ${exitCode}`;
    return { ...fault, kind, message: `${fault.message} (The agent ${how}.)` };
  }
}

/** Lines of the prompt are left out: a goal may well speak of rate limits. */
function lastLines(text: string, prompt: string): string {
  const lines = text.split('\n').slice(-500);
  const own = lines.filter((line) => !prompt.includes(line.replace(/^\W+/, '').trim()));
  return own.slice(-ERROR_LINES).join('\n').slice(-ERROR_LENGTH);
}
