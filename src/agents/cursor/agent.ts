import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Settings } from '../../core/settings.ts';
import { runtimeFolder } from '../../system/sockets.ts';
import type { Activity, Agent, Call, Conversation } from '../port.ts';
import { CursorConversation } from './conversation.ts';
import { type CallFiles, generateFiles } from './generated-files.ts';
import { findHookCommand, type HookCommand } from './hook-command.ts';
import type { Model } from './models.ts';
import type { Output, SdkEvent } from './protocol.ts';
import { SdkPool } from './sdk-pool.ts';

export interface CursorAgentOptions {
  /** Undefined: the SDK's own stored sign-in. */
  key: string | undefined;
  settings: Settings;
  paths: { sdkProcess: string; hookClient: string };
}

const LOGIN_LIMIT_MS = 15 * 60_000;

/**
 * Cursor's agent and account, each through the SDK in a child process. Account requests reject with a LoopError; if it
 * is a FaultError, its fault says whether waiting could help. Call `dispose`, or the spare process keeps the host alive.
 */
export class CursorAgent implements Agent {
  readonly #options: CursorAgentOptions;
  readonly #pool: SdkPool;
  readonly #warned = new Set<string>();
  #hookCommand: Promise<HookCommand> | undefined;

  constructor(options: CursorAgentOptions) {
    this.#options = options;
    this.#pool = new SdkPool(options.paths.sdkProcess, options.key, options.settings);
  }

  async open(call: Call): Promise<Conversation> {
    const { key, settings } = this.#options;
    const onActivity = (activity: Activity): void => {
      if (activity.kind !== 'warning' || this.#isNews(`${call.runId} ${activity.text}`)) call.onActivity(activity);
    };
    return new CursorConversation(
      { ...call, onActivity },
      {
        key,
        settings,
        pool: this.#pool,
        hookCommand: () => this.#findHookCommand(),
      },
    );
  }

  /** Starts loading the SDK in the background, so that the first call or request does not wait for it. */
  warm(): void {
    this.#pool.warm();
  }

  /** Loads the SDK without using the network. Rejects if it, or its package for this platform, is missing. */
  sdk(): Promise<Output<'describe'>> {
    return this.#pool.ask('describe', null);
  }

  models(): Promise<Model[]> {
    return this.#pool.ask('models', { key: this.#options.key });
  }

  whoami(): Promise<Output<'whoami'>> {
    return this.#pool.ask('whoami', { key: this.#options.key });
  }

  /** Waits for the user to sign in at the address, which the caller shows or opens. The SDK stores the key. */
  login(onUrl: (url: string) => void): Promise<Output<'login'>> {
    const onEvent = (event: SdkEvent): void => {
      if (event.type === 'login-url') onUrl(event.url);
    };
    return this.#pool.ask('login', null, { limitMs: LOGIN_LIMIT_MS, onEvent });
  }

  /** Forgets the stored sign-in. Its key stays valid until it expires or is revoked. */
  logout(): Promise<void> {
    return this.#pool.ask('logout', null);
  }

  /**
   * Writes the files that a call would get below `folder`, for reading, and returns their paths.
   * Nobody answers these hooks, so in a project that is open in Cursor they would block every tool.
   */
  async writeRulesAndHooks(folder: string, call: CallFiles): Promise<string[]> {
    const hookCommand = (await this.#findHookCommand())(join(runtimeFolder(), 'socket-of-the-call'));
    const { overlay } = await generateFiles(call, this.#options.settings, hookCommand);
    return overlay.files.map(({ path, text }) => {
      const file = join(folder, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
      return file;
    });
  }

  /** Ends the spare process, and any request that it is serving. Close the conversations first. */
  dispose(): Promise<void> {
    return this.#pool.close();
  }

  /** Every call of a run meets the same bad hook, and one warning is enough. */
  #isNews(warning: string): boolean {
    const known = this.#warned.has(warning);
    this.#warned.add(warning);
    return !known;
  }

  #findHookCommand(): Promise<HookCommand> {
    return (this.#hookCommand ??= this.#pool
      .node()
      .then((node) => findHookCommand(node, this.#options.paths.hookClient)));
  }
}
