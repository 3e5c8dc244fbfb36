import type { InteractionUpdate, NestedTaskUpdate } from '@cursor/sdk';
import { targetOf } from '../tool-target.ts';
import type { TurnEvent } from './protocol.ts';

type Tokens = { inputTokens: number; outputTokens: number };

/** Turns the SDK's updates into the few events that the owner needs. */
export class TurnReader {
  readonly #emit: (event: TurnEvent) => void;
  #counted: Tokens = { inputTokens: 0, outputTokens: 0 };

  constructor(emit: (event: TurnEvent) => void) {
    this.#emit = emit;
  }

  read(update: InteractionUpdate): void {
    switch (update.type) {
      case 'text-delta':
        return this.#emit({ type: 'text', text: update.text });
      case 'model-call-completed':
        return this.#count(update.usage);
      case 'turn-ended':
        return this.#settle(update.usage ?? this.#counted);
      case 'tool-call-delta':
        // A subagent's tools are shown, but its words are not the reply.
        return this.#readTool(update.taskUpdate);
      case 'shell-output-delta':
      case 'shell-tool-call-delta':
        return;
      default:
        return this.#readTool(update);
    }
  }

  #readTool(update: InteractionUpdate | NestedTaskUpdate): void {
    if (update.type === 'tool-call-started') {
      const { type: name, args } = update.toolCall;
      this.#emit({ type: 'tool-started', id: update.callId, name, target: targetOf(args) });
    } else {
      this.#emit(
        update.type === 'tool-call-completed' ? { type: 'tool-ended', id: update.callId } : { type: 'progress' },
      );
    }
  }

  /** `inputTokens` already includes what was read from and written to the cache. */
  #count({ inputTokens, outputTokens }: Tokens): void {
    this.#counted.inputTokens += inputTokens;
    this.#counted.outputTokens += outputTokens;
    if (inputTokens + outputTokens > 0) this.#emit({ type: 'usage', inputTokens, outputTokens });
  }

  /** A turn's total repeats its model calls. A project's `stop` hook can start further turns in the same send. */
  #settle(total: Tokens): void {
    this.#count({
      inputTokens: Math.max(0, total.inputTokens - this.#counted.inputTokens),
      outputTokens: Math.max(0, total.outputTokens - this.#counted.outputTokens),
    });
    this.#counted = { inputTokens: 0, outputTokens: 0 };
  }
}
