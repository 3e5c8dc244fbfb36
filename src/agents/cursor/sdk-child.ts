import { type ChildProcess, spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '../../core/capacity.ts';
import { oneLine } from '../../core/text.ts';
import { childEnvironment } from '../../system/environment.ts';
import { endTree } from '../../system/process-tree.ts';
import { type AgentError, classify, FaultError, type Phrases } from '../faults.ts';
import { Tail } from '../tail.ts';
import type { NodeRuntime } from './node.ts';
import type { Input, Message, Method, Output, SdkEvent } from './protocol.ts';

const KEY_FIX = 'Set CURSOR_API_KEY, run "Loop: Set API Key" in the editor, or run `loop-cursor login`.';
const LAST_WORDS_MS = 200;
const CLEAN_UP_MS = 1000;

/** The owner's end of one SDK process. */
export class SdkChild {
  onEvent: (event: SdkEvent) => void = () => {};

  readonly #process: ChildProcess;
  readonly #key: string | undefined;
  readonly #phrases: Phrases;
  readonly #pending = new Map<number, { resolve(output: unknown): void; reject(error: FaultError): void }>();
  readonly #stderr = new Tail(2000);
  readonly #gone: Promise<void>;
  #nextId = 0;
  #ended: Fault | undefined;

  constructor(node: NodeRuntime, script: string, key: string | undefined, phrases: Phrases) {
    this.#key = key;
    this.#phrases = phrases;
    this.#process = spawn(node.path, ['--no-warnings', script], {
      cwd: dirname(script),
      env: childEnvironment({ ELECTRON_RUN_AS_NODE: node.electron ? '1' : undefined }),
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // In a group of its own, Ctrl+C reaches the owner alone, which then stops in good order.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.#process.stderr?.setEncoding('utf8').on('data', (text: string) => this.#stderr.add(text));
    this.#process.on('message', (message: Message) => this.#receive(message));
    this.#gone = this.#watch();
  }

  get alive(): boolean {
    return this.#ended === undefined;
  }

  /** Rejects with a FaultError. */
  request<M extends Method>(method: M, input: Input<M>): Promise<Output<M>> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw new FaultError(this.#ended);
      const id = this.#nextId++;
      this.#pending.set(id, { resolve, reject });
      // If the channel is closed, the process's exit says why.
      this.#process.send({ id, method, input }, () => {});
    });
  }

  /** Ends the process and, given their tag, all that it started. Requests fail with `fault` from now on. */
  async end(fault: Fault, tag?: string): Promise<void> {
    this.#failAll(fault);
    if (tag !== undefined) {
      // It knows best what it started. What follows is for a process that has crashed or hangs.
      if (this.#process.connected) this.#process.disconnect();
      await Promise.race([this.#gone, sleep(CLEAN_UP_MS, undefined, { ref: false })]);
    }
    // Once a process has exited, its id may be another's.
    const running = this.#process.exitCode === null && this.#process.signalCode === null;
    if (tag !== undefined) await endTree(running ? this.#process.pid : undefined, tag);
    this.#process.kill('SIGKILL');
    await this.#gone;
  }

  #receive(message: Message): void {
    if (this.#ended) return;
    if (message.type !== 'answer' && message.type !== 'failure') return this.onEvent(message);
    const request = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.type === 'answer') request?.resolve(message.output);
    else request?.reject(new FaultError(this.#faultOf(message.error)));
  }

  #faultOf(error: AgentError): Fault {
    if (error.name === 'LoopError') return { kind: 'fatal', message: error.message };
    const fault = classify({ ...error, message: this.#withoutKey(error.message) }, this.#phrases);
    if (fault.kind !== 'auth') return fault;
    const cause =
      this.#key === undefined
        ? 'There is no Cursor API key, and no valid sign-in.'
        : `Cursor refused the API key (${fault.message}).`;
    return { kind: 'auth', message: `${cause} ${KEY_FIX}` };
  }

  async #watch(): Promise<void> {
    const closed = new Promise((resolve) => this.#process.once('close', resolve));
    const how = await new Promise<string>((resolve) => {
      this.#process.on('error', (error) => resolve(error.message));
      this.#process.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    });
    if (this.alive) {
      await Promise.race([closed, sleep(LAST_WORDS_MS)]);
      const lines = this.#withoutKey(this.#stderr.text).split('\n');
      const lastWords = oneLine(
        lines
          .filter((line) => line.trim())
          .slice(-3)
          .join(' '),
        400,
      );
      this.#failAll({
        kind: 'transient',
        message: `The SDK's process ended unexpectedly (${how}). ${lastWords}`.trim(),
      });
    }
    this.#process.stderr?.destroy();
  }

  #failAll(fault: Fault): void {
    this.#ended ??= fault;
    for (const request of this.#pending.values()) request.reject(new FaultError(this.#ended));
    this.#pending.clear();
  }

  /** An error about a malformed header quotes the header. */
  #withoutKey(text: string): string {
    return this.#key ? text.replaceAll(this.#key, '[API key]') : text;
  }
}
