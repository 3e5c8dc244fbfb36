import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Turn } from './backend.ts';
import { npmAccess } from './home.ts';
import type { World } from './world.ts';

const FOLDER = resolve(import.meta.dirname, '../../examples');
export const EXAMPLES = readdirSync(FOLDER).filter((name) => existsSync(join(FOLDER, name, 'goal.txt')));

/** Gives the world a copy of an example's project and its scripted model, and returns the goal. */
export function openExample(world: World, name: string, { pauseMs = 0 } = {}): string {
  const project = join(FOLDER, name, 'project');
  world.repo = join(world.root, name);
  Object.assign(world.env, npmAccess());
  if (existsSync(project)) {
    cpSync(project, world.repo, { recursive: true });
    world.project({}, {});
  } else {
    mkdirSync(world.repo);
    world.git('init', '-q');
  }

  for (const step of ['design', 'tests', 'implement', 'review']) {
    world.model[step] = (turn) => {
      // In an editor the goal may be started again, and the script then starts again too.
      const thisRun = world.calls.slice(world.calls.findLastIndex((call) => call.step === 'design'));
      const count = thisRun.filter((call) => call.step === step).length;
      return playReply(turn, join(FOLDER, name, 'replies', count > 1 ? `${step}-${count}` : step), pauseMs);
    };
  }
  return readFileSync(join(FOLDER, name, 'goal.txt'), 'utf8').trim();
}

/** Writes the files in the folder `reply`, then says `reply`.md. */
async function playReply(turn: Turn, reply: string, pauseMs: number): Promise<void> {
  assert.ok(existsSync(`${reply}.md`), `The script has no ${reply}.md to answer this:\n${turn.prompt}`);
  const entries = existsSync(reply) ? readdirSync(reply, { recursive: true, withFileTypes: true }) : [];
  for (const file of entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))) {
    await sleep(pauseMs);
    const { ok, message } = await turn.write(relative(reply, file), readFileSync(file, 'utf8'));
    assert.ok(ok, message);
  }
  for (const paragraph of readFileSync(`${reply}.md`, 'utf8').split(/(?<=\n\n)/)) {
    await sleep(pauseMs);
    turn.say(paragraph);
  }
}
