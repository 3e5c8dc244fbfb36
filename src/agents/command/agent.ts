import type { AgentName, Settings } from '../../core/settings.ts';
import type { Agent, Call, Conversation } from '../port.ts';
import { aider } from './aider.ts';
import { CommandConversation } from './conversation.ts';
import { cursorCli } from './cursor-cli.ts';
import { custom } from './custom.ts';
import type { Preset } from './preset.ts';

export type CommandAgentName = Exclude<AgentName, 'cursor'>;

const PRESETS: Record<CommandAgentName, Preset> = { aider, 'cursor-cli': cursorCli, command: custom };

/** A command-line agent. No hook covers it: it runs under its own permission system, and never with Loop's key. */
export class CommandAgent implements Agent {
  readonly #preset: Preset;
  readonly #settings: Settings;

  constructor(name: CommandAgentName, settings: Settings) {
    this.#preset = PRESETS[name];
    this.#settings = settings;
  }

  /** Rejects with a LoopError if the program is missing or too old. */
  check(): Promise<void> {
    return this.#preset.check(this.#settings);
  }

  async open(call: Call): Promise<Conversation> {
    return new CommandConversation(call, this.#settings, this.#preset);
  }
}
