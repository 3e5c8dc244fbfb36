import type { Fault } from '../../core/capacity.ts';
import { LoopError } from '../../core/errors.ts';
import type { Settings } from '../../core/settings.ts';
import { duration } from '../../core/text.ts';
import { FaultError } from '../faults.ts';
import { findNode, type NodeRuntime } from './node.ts';
import type { Input, Method, Output, SdkEvent } from './protocol.ts';
import { SdkChild } from './sdk-child.ts';

const CLOSED: Fault = { kind: 'fatal', message: 'The Cursor agent has been closed.' };
const REQUEST_LIMIT_MS = 60_000;

/** Keeps one process ready with the SDK loaded. It answers account requests until a call takes it. */
export class SdkPool {
  readonly #script: string;
  readonly #key: string | undefined;
  readonly #settings: Settings;
  #node: Promise<NodeRuntime> | undefined;
  #spare: SdkChild | undefined;
  #closed = false;

  constructor(script: string, key: string | undefined, settings: Settings) {
    this.#script = script;
    this.#key = key;
    this.#settings = settings;
  }

  node(): Promise<NodeRuntime> {
    return (this.#node ??= findNode(this.#settings.node_path));
  }

  /** Starts loading the SDK. What goes wrong now goes wrong again, and is reported, when the process is needed. */
  warm(): void {
    this.ask('describe', null).catch(() => {});
  }

  /** Hands the spare process over. The caller ends it. */
  async take(): Promise<SdkChild> {
    const child = this.#spareOn(await this.node());
    this.#spare = undefined;
    return child;
  }

  async ask<M extends Method>(
    method: M,
    input: Input<M>,
    { limitMs = REQUEST_LIMIT_MS, onEvent }: { limitMs?: number; onEvent?: (event: SdkEvent) => void } = {},
  ): Promise<Output<M>> {
    const child = this.#spareOn(await this.node());
    if (onEvent) child.onEvent = onEvent;
    const message = `Cursor did not answer within ${duration(limitMs)}. Check the network and try again.`;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new FaultError({ kind: 'transient', message })), limitMs);
    });
    return Promise.race([child.request(method, input), late]).finally(() => clearTimeout(timer));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#spare?.end(CLOSED);
  }

  #spareOn(node: NodeRuntime): SdkChild {
    if (this.#closed) throw new LoopError('failure', CLOSED.message);
    if (!this.#spare?.alive) this.#spare = new SdkChild(node, this.#script, this.#key, this.#settings);
    return this.#spare;
  }
}
