import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

const ROOT = resolve(import.meta.dirname, '../..');

const IMPORTS = {
  'src/core': {
    allowed: ['./text.ts', 'zod', 'xstate', 'node:path', 'node:crypto'],
    refused: ['node:fs', 'node:fs/promises', 'fs', 'execa', '../system/paths.ts', '../gates/scope.ts', 'vscode'],
  },
  'src/system': {
    allowed: ['../core/text.ts', 'node:fs'],
    refused: ['../store/lock.ts', '../engine/run.ts', '@cursor/sdk'],
  },
  'src/gates': {
    allowed: ['../core/text.ts', '../system/paths.ts', './shell/parse.ts'],
    refused: ['../checks/find.ts', '../../src/checks/find.ts', '../engine/run.ts', '../../test/rig/world.ts', 'vscode'],
  },
  'src/checks/readers': {
    allowed: ['../find.ts', '../../core/text.ts'],
    refused: ['../../workspace/git.ts', '../../config/load.ts', '../../cli/main.ts'],
  },
  'src/agents/command': { allowed: ['../port.ts'], refused: ['@cursor/sdk', '@cursor/sdk/sqlite'] },
  'src/agents/cursor': { allowed: ['../port.ts', '@cursor/sdk'], refused: ['../../gates/scope.ts', 'vscode'] },
  'src/engine': {
    allowed: ['../gates/scope.ts', '../agents/cursor/agent.ts'],
    refused: ['../cli/main.ts', '../extension/protocol.ts', '@cursor/sdk', 'vscode'],
  },
  'src/cli': {
    allowed: ['../engine/run.ts', '../store/lock.ts'],
    refused: ['../extension/protocol.ts', 'vscode', '@cursor/sdk'],
  },
  'src/extension': {
    allowed: ['../engine/run.ts', 'vscode'],
    refused: ['../cli/main.ts', '../../webview/main.ts', '@cursor/sdk'],
  },
  webview: {
    allowed: ['../src/extension/protocol.ts', './view.ts', 'lit'],
    refused: ['../src/core/text.ts', '../src/extension/extension.ts', 'node:fs', 'vscode'],
  },
};

const FORMS = [
  (module) => `export { thing } from '${module}';`,
  (module) => `import type { Thing } from '${module}';\nexport type Things = Thing[];`,
  (module) => `export const loading = import('${module}');`,
];

describe('the direction of imports', () => {
  const files = new Map<string, string>();
  let folder: string;
  let flagged: Set<string>;

  for (const [from, { allowed, refused }] of Object.entries(IMPORTS)) {
    const filesFor = (module: string) =>
      FORMS.map((form) => {
        const path = `${from}/case-${files.size}.ts`;
        files.set(path, form(module));
        return path;
      });
    const good = allowed.flatMap(filesFor);
    const bad = refused.flatMap(filesFor);
    it(`is enforced in ${from}`, () => {
      const misjudged = [...good.filter((path) => flagged.has(path)), ...bad.filter((path) => !flagged.has(path))];
      assert.deepEqual(
        misjudged.map((path) => files.get(path)),
        [],
      );
    });
  }

  before(() => {
    folder = mkdtempSync(join(tmpdir(), 'loop-imports-'));
    // These rules need no types, and the modules named here do not exist.
    const config = { ...JSON.parse(readFileSync(join(ROOT, '.oxlintrc.json'), 'utf8')), options: {} };
    for (const [path, text] of [...files, ['.oxlintrc.json', JSON.stringify(config)] as const]) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const oxlint = join(ROOT, 'node_modules/oxlint/bin/oxlint');
    const { stdout } = spawnSync(process.execPath, [oxlint, '--format', 'json'], { cwd: folder, encoding: 'utf8' });
    flagged = new Set(JSON.parse(stdout).diagnostics.map(({ filename }) => filename.replaceAll('\\', '/')));
  });

  after(() => rmSync(folder, { recursive: true, force: true }));
});
