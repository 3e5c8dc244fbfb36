import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { CursorAgent, type CursorAgentOptions } from '../../../src/agents/cursor/agent.ts';
import type { Call, Conversation } from '../../../src/agents/port.ts';
import { Settings } from '../../../src/core/settings.ts';
import { type Backend, type BackendOptions, startBackend, type Turn } from '../../rig/backend.ts';
import { Bench } from './bench.ts';

export const KEY = 'crsr_standin_5b1c7e0d';
export const source = (name: string) => fileURLToPath(new URL(`../../../src/agents/cursor/${name}`, import.meta.url));
export const MODULES = fileURLToPath(new URL('../../../node_modules', import.meta.url));

const REAL_TEMP = tmpdir();
let built: CursorAgentOptions['paths'] | undefined;

/** The two helpers as they ship, which also start faster than their sources. */
export function paths() {
  if (built) return built;
  const outdir = mkdtempSync(join(REAL_TEMP, 'loop-agents-dist-'));
  process.on('exit', () => rmSync(outdir, { recursive: true, force: true }));
  symlinkSync(MODULES, join(outdir, 'node_modules'), 'junction');
  buildSync({ entryPoints: ['sdk-process.ts', 'hook-client.ts'].map(source), outdir, bundle: true, platform: 'node' });
  return (built = { sdkProcess: join(outdir, 'sdk-process.js'), hookClient: join(outdir, 'hook-client.js') });
}

const MODELS = [
  { id: 'composer', displayName: 'Composer', parameters: [{ id: 'effort', values: [{ value: 'high' }] }] },
  'default',
];

/** A bench with the real SDK on the stand-in backend. `model` plays each turn. */
export class CursorBench extends Bench {
  model: (turn: Turn) => unknown = (turn) => turn.say('ok');
  onRequest: BackendOptions['onRequest'];
  readonly turns: Turn[] = [];
  #backend: Backend | undefined;
  #agents: CursorAgent[] = [];
  #conversations: Conversation[] = [];

  async start() {
    this.#backend = await startBackend({
      apiKey: KEY,
      models: MODELS,
      heartbeatMs: 200,
      onRequest: (request) => this.onRequest?.(request),
      onTurn: (turn) => {
        this.turns.push(turn);
        return this.model(turn);
      },
    });
    Object.assign(process.env, this.#backend.env);
    return this;
  }

  agent(settings = {}, options: Partial<CursorAgentOptions> = {}) {
    const agent = new CursorAgent({ key: KEY, settings: Settings.parse(settings), paths: paths(), ...options });
    this.#agents.push(agent);
    return agent;
  }

  async open(call: Partial<Call> = {}, agent = this.agent()) {
    const conversation = await agent.open(this.call(call));
    this.#conversations.push(conversation);
    return conversation;
  }

  async stop() {
    this.abort.abort();
    for (const agent of this.#agents) await agent.dispose();
    for (const conversation of this.#conversations) await conversation.close();
    await this.#backend?.close();
    this.close();
    assert.deepEqual(this.#backend?.scriptErrors, []);
  }
}
