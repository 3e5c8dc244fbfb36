import type { Call } from '../port.ts';
import { Tail } from '../tail.ts';
import type { Watchdog } from '../watchdog.ts';
import type { TurnEvent } from './protocol.ts';

/** Tools that may rightly take long and say nothing meanwhile. */
const SLOW_TOOLS = new Set(['shell', 'task', 'mcp', 'await']);

/** What the owner has seen of one turn. */
export class Turn {
  readonly watchdog: Watchdog;
  hooksLive = false;
  reachedModel = false;
  outputTokens = 0;

  readonly #call: Call;
  readonly #reply = new Tail();
  #midParagraph = false;

  constructor(call: Call, watchdog: Watchdog) {
    this.#call = call;
    this.watchdog = watchdog;
  }

  get text(): string {
    return this.#reply.text;
  }

  take(event: TurnEvent): void {
    this.reachedModel = true;
    this.watchdog.progress();
    switch (event.type) {
      case 'text':
        this.#reply.add(event.text);
        this.#midParagraph = true;
        return this.#call.onActivity({ kind: 'text', text: event.text });
      case 'tool-started':
        // What follows a tool call may open with a heading, which must start a line.
        if (this.#midParagraph) this.#reply.add('\n\n');
        this.#midParagraph = false;
        if (SLOW_TOOLS.has(event.name)) this.watchdog.commandStarted(event.id);
        return this.#call.onActivity({ kind: 'tool', name: event.name, target: event.target });
      case 'tool-ended':
        return this.watchdog.commandEnded(event.id);
      case 'usage':
        this.outputTokens += event.outputTokens;
        return this.#call.onActivity({ kind: 'usage', tokens: event.inputTokens + event.outputTokens });
      case 'progress':
        return;
    }
  }
}
