import { LoopError } from '../../core/errors.ts';
import type { Settings } from '../../core/settings.ts';
import type { Preset } from './preset.ts';

/** Whatever `agent_command` names. */
export const custom: Preset = {
  check: async (settings) => void commandOf(settings),
  caches: [],
  launch({ settings, watchdog }) {
    // Many agents print only at the end, so silence cannot be told from work. It gets the time that a command gets.
    watchdog.commandStarted('agent_command');
    return { command: commandOf(settings), reply: (text) => text };
  },
};

function commandOf({ agent_command }: Settings): string {
  if (agent_command !== undefined) return agent_command;
  throw new LoopError('input', 'The "command" agent has nothing to run. Set agent_command.');
}
