import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FromSidebar } from '../../../src/extension/protocol.ts';
import { fileWithin } from '../../../src/extension/run-files.ts';

describe('what the sidebar may ask for', () => {
  it("is a file inside the run's folder, and no other", () => {
    const root = mkdtempSync(join(tmpdir(), 'loop-files-'));
    try {
      const run = join(root, 'run');
      mkdirSync(join(run, 'artifacts'), { recursive: true });
      for (const file of ['private.txt', 'run/report.md']) writeFileSync(join(root, file), '');
      symlinkSync(root, join(run, 'link'), 'junction');
      const paths = [
        'report.md',
        '../private.txt',
        join(root, 'private.txt'),
        'link/private.txt',
        'artifacts',
        'absent',
        'a\0b',
      ];
      assert.deepEqual(
        paths.filter((path) => fileWithin(run, path)),
        ['report.md'],
      );
    } finally {
      rmSync(root, { recursive: true });
    }
  });

  it('is one of its own commands, with the settings that its form has', () => {
    assert.ok(!FromSidebar.safeParse({ kind: 'command', name: 'trust' }).success);
    const start = FromSidebar.parse({ kind: 'start', goal: 'x', flags: { mode: 'safe', agent_command: 'true' } });
    assert.deepEqual(start, { kind: 'start', goal: 'x', flags: { mode: 'safe' } });
  });
});
