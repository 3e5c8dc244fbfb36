import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CommandAgent } from '../agents/command/agent.ts';
import { CursorAgent } from '../agents/cursor/agent.ts';
import { type Model, resolveModel } from '../agents/cursor/models.ts';
import type { Agent } from '../agents/port.ts';
import { saveFile } from '../config/saving.ts';
import { digest } from '../core/digest.ts';
import type { AgentName, Settings } from '../core/settings.ts';
import { AGENT_STEPS, type AgentStep } from '../core/steps.ts';
import { unique } from '../core/text.ts';
import { bundled } from '../system/bundle.ts';
import { readIfPresent } from '../system/files.ts';
import { dataFolder } from '../system/paths.ts';

const PASS_LIFE_MS = 24 * 3_600_000;

/** Which agent and model do each step of a run. */
export class Agents {
  readonly cursor: CursorAgent;
  readonly #settings: Settings;
  readonly #passFile: string;
  #models: Model[] = [];

  constructor(key: string | undefined, settings: Settings) {
    const paths = { sdkProcess: bundled('sdk-process.cjs'), hookClient: bundled('hook-client.cjs') };
    this.cursor = new CursorAgent({ key, settings, paths });
    this.#settings = settings;
    this.#passFile = join(dataFolder(), 'accounts', `${digest(`${process.env.CURSOR_BACKEND_URL} ${key}`)}.json`);
  }

  get names(): AgentName[] {
    return agentNames(this.#settings);
  }

  /** Rejects unless every agent is there, and the account has every model. A pass of the account is good for a day. */
  async check({ afresh = false } = {}): Promise<void> {
    for (const name of this.names) if (name !== 'cursor') await new CommandAgent(name, this.#settings).check();
    if (!this.names.includes('cursor')) return;
    this.cursor.warm();
    if (!afresh && this.#hasPassed()) return;
    this.#adopt(await this.cursor.models());
    saveFile(this.#passFile, JSON.stringify({ at: Date.now(), models: this.#models }), 0o600);
  }

  forgetPass(): void {
    rmSync(this.#passFile, { force: true });
  }

  choose(step: AgentStep, rung: number): { agent: Agent; model: string | undefined } {
    const settings = this.#settings;
    const name = agentFor(settings, step);
    // A model's name means something to one agent only. The reviewer does not climb: it is not the one that is stuck.
    const climbs = step !== 'review' && name === agentFor(settings, 'implement');
    const model =
      (climbs ? settings.model_ladder[rung - 1] : undefined) ??
      settings[`${step}_model`] ??
      (name === settings.agent ? settings.model : undefined);
    return name === 'cursor'
      ? { agent: this.cursor, model: resolveModel(model, this.#models) }
      : { agent: new CommandAgent(name, settings), model };
  }

  #hasPassed(): boolean {
    try {
      const pass = JSON.parse(readIfPresent(this.#passFile) ?? '') as { at: number; models: Model[] };
      this.#adopt(pass.models);
      return Date.now() - pass.at < PASS_LIFE_MS;
    } catch {
      return false; // There is none, or it lacks a model that the account may have gained since.
    }
  }

  #adopt(models: Model[]): void {
    this.#models = models;
    for (let rung = 0; rung <= this.#settings.model_ladder.length; rung++) {
      for (const step of AGENT_STEPS) this.choose(step, rung);
    }
  }
}

export function agentNames(settings: Settings): AgentName[] {
  return unique(AGENT_STEPS.map((step) => agentFor(settings, step)));
}

function agentFor(settings: Settings, step: AgentStep): AgentName {
  return settings[`${step}_agent`] ?? settings.agent;
}

/** For a request that is no part of a run. */
export async function withAgents<T>(
  key: string | undefined,
  settings: Settings,
  use: (agents: Agents) => Promise<T>,
): Promise<T> {
  const agents = new Agents(key, settings);
  try {
    return await use(agents);
  } finally {
    await agents.cursor.dispose();
  }
}
