import * as z from 'zod';
import { confirm, type Withheld } from '../config/confirmation.ts';
import { type Remembered, remembered } from '../config/remembered.ts';
import type { Settings } from '../core/settings.ts';
import { unique } from '../core/text.ts';
import { agentNames } from './agents.ts';
import { type Host, projectAt } from './host.ts';
import { settingsFor } from './project.ts';

export const UNGATED =
  "Loop's gates cannot see what it does: it runs under its own permission system. The audits and the evidence rules still hold.";

/** Says yes, ahead of time, to the repository's withheld settings and to the command-line agents that the settings name. */
export function trustProject(host: Host): { settings: Withheld[]; agents: string[] } {
  const { checkout } = projectAt(host.cwd);
  const { withheld } = settingsFor(host);
  confirm(checkout, withheld);
  const agents = ungatedAgents(settingsFor(host).settings).filter((agent) => !isTrustedAgent(checkout, agent));
  for (const agent of agents) trustAgent(checkout, agent);
  return { settings: withheld, agents };
}

/** A preset by its name, and a custom agent by its command. */
export function ungatedAgents(settings: Settings): string[] {
  const names = agentNames(settings).filter((name) => name !== 'cursor');
  return names.map((name) => (name === 'command' ? (settings.agent_command ?? name) : name));
}

export function isTrustedAgent(checkout: string, agent: string): boolean {
  return trustedAgents(checkout).read()?.includes(agent) ?? false;
}

export function trustAgent(checkout: string, agent: string): void {
  const record = trustedAgents(checkout);
  record.write(unique([...(record.read() ?? []), agent]));
}

function trustedAgents(checkout: string): Remembered<string[]> {
  return remembered(checkout, 'confirmed-agents', z.array(z.string()));
}
