import type { Fault } from '../../core/capacity.ts';
import type { Settings } from '../../core/settings.ts';
import { duration } from '../../core/text.ts';
import { childEnvironment } from '../../system/environment.ts';
import { newTag, TAG_VARIABLE } from '../../system/process-tree.ts';
import { FaultError, faultOf } from '../faults.ts';
import { parseModel } from '../model-setting.ts';
import { applyOverlay, restoreOverlay } from '../overlay.ts';
import type { Call, Conversation, Reply } from '../port.ts';
import { Watchdog } from '../watchdog.ts';
import { settledCost } from './cost.ts';
import { generateFiles } from './generated-files.ts';
import type { HookCommand } from './hook-command.ts';
import { type HookServer, serveHooks } from './hook-server.ts';
import type { Bill, SdkEvent } from './protocol.ts';
import { sandboxUse } from './sandbox.ts';
import type { SdkChild } from './sdk-child.ts';
import type { SdkPool } from './sdk-pool.ts';
import { agentShell } from './shell.ts';
import { Turn } from './turn.ts';

/** What the calls of one agent share. */
export interface CallSupport {
  key: string | undefined;
  settings: Settings;
  pool: SdkPool;
  hookCommand(): Promise<HookCommand>;
}

const HOOKS_NOT_LIVE: Fault = {
  kind: 'fatal',
  message:
    "Loop's hooks did not answer, so the agent was not allowed to act. They run in a login shell: check that your shell's profile does not exit, hang or start another shell.",
};
const CALL_ENDED: Fault = { kind: 'fatal', message: 'The call has ended.' };
const START_LIMIT_MS = 5 * 60_000;
const NO_START: Fault = { kind: 'silent', message: `The SDK did not start within ${duration(START_LIMIT_MS)}.` };
/** After this long, a refused key is more likely a lapsed session, which a fresh call renews. */
const SESSION_LIFE_MS = 10 * 60_000;

/** One call: a process, an overlay and a hook socket, which come and go together. */
export class CursorConversation implements Conversation {
  readonly #call: Call;
  readonly #support: CallSupport;
  readonly #tag: string;
  readonly #openedAt = Date.now();
  readonly #started: Promise<{ child: SdkChild; agentId: string }>;
  readonly #onAbort = (): void => this.#interrupt(CALL_ENDED);
  #child: SdkChild | undefined;
  #hooks: HookServer | undefined;
  #turn: Turn | undefined;
  #proven = false;
  #ended = false;
  /** Undefined while nothing can have been billed. */
  #outputTokens: number | undefined;
  #closed: Promise<{ cents: number | null }> | undefined;

  constructor(call: Call, support: CallSupport) {
    this.#call = call;
    this.#support = support;
    this.#tag = newTag(call.runId);
    call.signal.addEventListener('abort', this.#onAbort);
    this.#started = this.#start();
    // `send` reports it.
    this.#started.catch(() => {});
  }

  async send(prompt: string, images: string[]): Promise<Reply> {
    try {
      const { child } = await this.#started;
      return { text: await this.#converse(child, prompt, images) };
    } catch (error) {
      this.#call.signal.throwIfAborted();
      const fault = faultOf(error);
      const lapsed = fault.kind === 'auth' && Date.now() - this.#openedAt > SESSION_LIFE_MS;
      return { fault: lapsed ? { ...fault, kind: 'transient' } : fault };
    }
  }

  steer(text: string): void {
    this.#started.then(({ child }) => child.request('steer', { text })).catch(() => {});
  }

  close(): Promise<{ cents: number | null }> {
    return (this.#closed ??= this.#close());
  }

  async #start(): Promise<{ child: SdkChild; agentId: string }> {
    const call = this.#call;
    const { key, settings, pool } = this.#support;
    const shell = agentShell();
    const hookCommand = await this.#support.hookCommand();
    await restoreOverlay(call.scratch);
    this.#hooks = await serveHooks(
      {
        onSessionStart: () => this.#onSessionStart(),
        judge: (action, speaker) => this.#judge(action, speaker),
      },
      shell.dialect,
    );
    const { overlay, warnings } = await generateFiles(call, settings, hookCommand(this.#hooks.address));
    for (const text of warnings) call.onActivity({ kind: 'warning', text });
    await applyOverlay(call.worktree, call.scratch, overlay);

    const child = (this.#child = await pool.take());
    if (this.#ended || call.signal.aborted) await this.#end(CALL_ENDED);
    child.onEvent = (event) => this.#onEvent(event);
    const timer = setTimeout(() => this.#interrupt(NO_START), START_LIMIT_MS);
    const opening = child.request('open', {
      key,
      model: call.model === undefined ? undefined : parseModel(call.model),
      cwd: call.cwd,
      scratch: call.scratch,
      env: childEnvironment({ ...call.env, ...shell.env, [TAG_VARIABLE]: this.#tag }),
      sandbox: sandboxUse(settings),
    });
    const { agentId } = await opening.finally(() => clearTimeout(timer));
    if (!this.#proven) {
      await this.#end(HOOKS_NOT_LIVE);
      throw new FaultError(HOOKS_NOT_LIVE);
    }
    pool.warm();
    return { child, agentId };
  }

  async #converse(child: SdkChild, prompt: string, images: string[]): Promise<string> {
    const watchdog = new Watchdog(this.#support.settings, (fault) => this.#interrupt(fault));
    const turn = (this.#turn = new Turn(this.#call, watchdog));
    try {
      await child.request('send', { prompt, images });
      turn.reachedModel = true;
      return turn.text;
    } catch (error) {
      // Only a refusal is known to have cost nothing.
      if (this.#ended || faultOf(error).kind === 'transient') turn.reachedModel = true;
      throw error;
    } finally {
      watchdog.stop();
      this.#turn = undefined;
      if (turn.reachedModel) this.#outputTokens = (this.#outputTokens ?? 0) + turn.outputTokens;
    }
  }

  /** A session that starts outside a turn is the rehearsal: it has proven the hooks, and need go no further. */
  #onSessionStart(): boolean {
    this.#proven = true;
    if (this.#turn) this.#turn.hooksLive = true;
    return this.#turn !== undefined;
  }

  async #judge(...request: Parameters<Call['judge']>): ReturnType<Call['judge']> {
    if (!this.#turn) return { allowed: false, message: 'The turn has ended.' };
    return this.#turn.watchdog.excusing(() => this.#call.judge(...request));
  }

  #onEvent(event: SdkEvent): void {
    if (event.type === 'login-url') return;
    if (event.type === 'warning') this.#call.onActivity({ kind: 'warning', text: event.text });
    else if (event.type === 'reconnect') this.#call.onActivity({ kind: 'reconnect' });
    else if (this.#turn?.hooksLive === false) this.#interrupt(HOOKS_NOT_LIVE);
    else this.#turn?.take(event);
  }

  /** Should this fail, `close` tries again and reports it. */
  #interrupt(fault: Fault): void {
    this.#end(fault).catch(() => {});
  }

  async #end(fault: Fault): Promise<void> {
    this.#ended = true;
    await this.#child?.end(fault, this.#tag);
  }

  async #close(): Promise<{ cents: number | null }> {
    this.#call.signal.removeEventListener('abort', this.#onAbort);
    await this.#end(CALL_ENDED);
    const started = await this.#started.catch(() => undefined);
    this.#hooks?.close();
    const [cents] = await Promise.all([started ? this.#cost(started.agentId) : 0, restoreOverlay(this.#call.scratch)]);
    return { cents };
  }

  async #cost(agentId: string): Promise<number | null> {
    if (this.#outputTokens === undefined) return 0;
    const { key, settings, pool } = this.#support;
    const { signal } = this.#call;
    // A budget in dollars is worth a longer wait, and a stop only a glance.
    const limitMs = signal.aborted ? 1000 : settings.max_dollars === undefined ? 3000 : 20_000;
    const fetchBill = (ms: number): Promise<Bill> => pool.ask('bill', { key, agentId }, { limitMs: ms });
    return settledCost(fetchBill, this.#outputTokens, limitMs, signal);
  }
}
