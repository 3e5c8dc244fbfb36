import assert from 'node:assert/strict';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyOverlay, inspectOverlay, restoreOverlay } from '../../../src/agents/overlay.ts';
import { Bench, type Files, posixOnly } from './bench.ts';

const FILES = [
  { path: '.cursor/hooks.json', text: 'generated' },
  { path: '.cursor/rules/loop.mdc', text: 'rule' },
];
const OWN = { '.cursor/hooks.json': '\ufeffown\r\n', '.cursor/.gitignore': 'cache' };

describe('the overlay', () => {
  let b: Bench;
  beforeEach(() => {
    b = new Bench();
    b.write({ 'outside/hooks.json': 'outside' }, b.root);
  });
  afterEach(() => b.close());

  const apply = () => applyOverlay(b.worktree, b.scratch, { files: FILES, caches: ['.cache'] });
  const remove = (path: string) => rmSync(join(b.worktree, path), { recursive: true });
  const assertOutsideUntouched = () => {
    assert.deepEqual(
      [readdirSync(join(b.root, 'outside')), b.read('../outside/hooks.json')],
      [['hooks.json'], 'outside'],
    );
  };

  for (const [name, files] of Object.entries<Files>({
    'no .cursor': {},
    'files of its own': OWN,
    'a file named .cursor': { '.cursor': '#!/bin/sh' },
    'a linked .cursor': { '.cursor': { link: '../outside' } },
    'a dangling .cursor': { '.cursor': { link: 'nowhere' } },
    'linked rules': { '.cursor/rules': { link: '../../outside' } },
    'a linked hooks.json': { '.cursor/hooks.json': { link: '../../outside/hooks.json' } },
    'a cache of its own': { '.cache/kept': '' },
  })) {
    posixOnly(`is unseen by git and leaves no trace in a project with ${name}`, async () => {
      b.project(files);
      const before = b.snapshot();
      await apply();
      assert.deepEqual(
        FILES.map(({ path }) => b.read(path)),
        ['generated', 'rule'],
      );
      b.git('add', '-A');
      assert.equal(b.git('status', '--short'), '');
      assertOutsideUntouched();
      assert.deepEqual([await restoreOverlay(b.scratch), await restoreOverlay(b.scratch)], [true, false]);
      assert.deepEqual(b.snapshot(), before);
      assertOutsideUntouched();
    });
  }

  for (const [name, damage] of Object.entries({
    'its folder is removed': () => remove('.cursor'),
    'its folder becomes a link': () => {
      remove('.cursor');
      b.write({ '.cursor': { link: '../outside' } });
    },
    'a file becomes a link': () => {
      remove('.cursor/hooks.json');
      b.write({ '.cursor/hooks.json': { link: '../../outside/hooks.json' } });
    },
    'a killed git has left its lock': () => writeFileSync(b.git('rev-parse', '--git-path', 'index.lock').trim(), ''),
  })) {
    posixOnly(`is undone after ${name}`, async () => {
      b.project(OWN);
      const before = b.snapshot();
      await apply();
      damage();
      await restoreOverlay(b.scratch);
      assert.deepEqual(b.snapshot(), before);
      assertOutsideUntouched();
    });
  }

  it("keeps the agent's own files beside it", async () => {
    b.project();
    await apply();
    b.write({ '.cursor/rules/new.mdc': 'work', '.cache/litter': '' });
    await restoreOverlay(b.scratch);
    assert.equal(b.git('status', '--short', '-uall', '--ignored'), '?? .cursor/rules/new.mdc\n');
  });

  it('shows what it replaced, and is forgotten when the worktree has gone', async () => {
    b.project(OWN);
    await apply();
    assert.deepEqual(
      FILES.map(({ path }) => inspectOverlay(b.scratch)?.find((file) => file.path === path)),
      [
        { path: '.cursor/hooks.json', original: OWN['.cursor/hooks.json'], generated: 'generated' },
        { path: '.cursor/rules/loop.mdc', original: null, generated: 'rule' },
      ],
    );
    remove('.');
    await restoreOverlay(b.scratch);
    assert.deepEqual([inspectOverlay(b.scratch), b.exists('.')], [undefined, false]);
  });
});
