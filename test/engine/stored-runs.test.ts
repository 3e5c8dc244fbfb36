import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ENDINGS } from '../../src/core/halt.ts';
import { summaryOf } from '../../src/core/summary.ts';
import { RunFolder } from '../../src/store/run-folder.ts';
import { scenario } from '../rig/world.ts';

const STATUSES = new Set(['running', 'waiting', ...Object.values(ENDINGS).map(({ status }) => status)]);
const FIXTURES = join(import.meta.dirname, 'fixtures');

/** Puts a fixture among the project's runs. */
function store(w, name) {
  const stored = JSON.parse(readFileSync(join(FIXTURES, name, 'state.json'), 'utf8'));
  const folder = new RunFolder(w.repo, stored.runId);
  cpSync(join(FIXTURES, name), folder.path, { recursive: true });
  return { stored, folder };
}

describe('stored runs', () => {
  scenario('of format 1 open whole, in every status', async (w) => {
    w.project();
    for (const status of STATUSES) {
      const { stored, folder } = store(w, `v1/${status}`);
      const state = folder.load();
      assert.equal(stored.status, status);
      assert.partialDeepStrictEqual({ ...state, ...summaryOf(state) }, stored);

      const [shown, logs, savepoints] = await Promise.all(
        ['status', 'logs', 'savepoints'].map((command) => w.cli([command, stored.runId, '--json'])),
      );
      // Nobody owns these, so one that was stored while live has been interrupted.
      assert.equal(shown.json.status, stored.ending ? status : 'paused');
      assert.equal(logs.json.events.length, w.read(folder.file('events.jsonl')).trimEnd().split('\n').length);
      assert.equal(savepoints.json.savepoints.length, 1);
    }
  });

  scenario('give as many of their last events as are asked for', async (w) => {
    w.project();
    const { folder } = store(w, 'v1/stopped');
    const line = (at) => `${JSON.stringify({ at, kind: 'say', text: 'x'.repeat(1000) })}\n`;
    folder.write('events.jsonl', Array.from({ length: 1000 }, (_, at) => line(at)).join(''));
    const { events } = (await w.cli(['logs', '--json', '--last', '900'])).json;
    assert.deepEqual([events.length, events[0].at], [900, 100]);
  });

  scenario('that are newer, damaged or came with a clone are refused with the cause', async (w) => {
    w.project();
    const { stored, folder } = store(w, 'v1/stopped');
    w.git('add', '-f', '.cursor');
    assert.match((await w.cli(['resume'])).stderr, /committed to the repository/);
    w.write({ 'state.json': { ...stored, version: 99 } }, folder.path);
    assert.match((await w.cli(['status'])).stderr, /newer Loop/);
    w.write({ 'state.json': '' }, folder.path);
    assert.match((await w.cli(['status'])).stderr, /damaged/);
  });
});
