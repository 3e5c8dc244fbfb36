import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installSkill, isSkillInstalled, type SkillRequest } from '../../../src/config/skill.ts';
import { readSpec } from '../../../src/config/spec/read.ts';
import { gitPath } from '../../../src/system/paths.ts';
import { put, useFolders } from './folders.ts';

const text = readFileSync(new URL('../../../src/config/skill.md', import.meta.url), 'utf8');

describe('the skill', () => {
  const folders = useFolders();
  const install = (request: Partial<SkillRequest>) =>
    installSkill({ folder: folders.project, global: false, text, ...request });
  const pathsOf = (request: Partial<SkillRequest>) => install(request).map(({ path }) => gitPath(folders.root, path));

  it('shows a spec that is valid', () => {
    assert.deepEqual(readSpec(/````markdown([^]*)````/.exec(text)![1]!).problems, []);
  });

  it('goes to the tools whose folder is in the project', () => {
    for (const name of ['.cursor', '.agents', '.gemini/antigravity'])
      mkdirSync(join(folders.project, name), { recursive: true });
    assert.equal(isSkillInstalled(folders.project), false);
    assert.deepEqual(pathsOf({}), ['project/.cursor/commands/loop.md', 'project/.agents/skills/loop/SKILL.md']);
    assert.match(
      readFileSync(join(folders.project, '.agents/skills/loop/SKILL.md'), 'utf8'),
      /^---\nname: loop\ndescription: .+\n---\n/,
    );
    assert.equal(isSkillInstalled(folders.project), true);
  });

  it('goes to Antigravity only in the home folder', () => {
    assert.equal(pathsOf({ tools: 'all' }).length, 10);
    assert.deepEqual(readdirSync(folders.home), []);
    assert.ok(pathsOf({ tools: 'all', global: true }).includes('home/.gemini/antigravity/skills/loop/SKILL.md'));
  });

  const refusals: [string[] | undefined, RegExp][] = [
    [undefined, /Choose with --tool/],
    [['cursor', 'vim'], /"vim" is not a known tool/],
    [['cursor', 'antigravity'], /Add --global/],
  ];
  for (const [tools, message] of refusals) {
    it(`writes nothing for ${JSON.stringify(tools)}`, () => {
      assert.throws(() => install({ tools }), { kind: 'input', message });
      assert.deepEqual(readdirSync(folders.project), []);
    });
  }

  it('updates its own file, and never an edited one', () => {
    const tools = ['kiro'];
    const { path, outcome } = install({ tools, text: 'An older text.' })[0]!;
    const after = (edit: (saved: string) => string) => {
      put(path, edit(readFileSync(path, 'utf8')));
      return install({ tools })[0]!.outcome;
    };
    assert.equal(outcome, 'created');
    assert.equal(
      after((saved) => saved.replaceAll('\n', '\r\n')),
      'updated',
    );
    assert.equal(
      after((saved) => saved),
      'unchanged',
    );
    assert.equal(
      after((saved) => saved.replace('auto', 'manual')),
      'edited',
    );
    assert.equal(
      after(() => 'mine'),
      'edited',
    );
    assert.equal(readFileSync(path, 'utf8'), 'mine');
  });

  it('follows a link within the project, and none that leaves it or leads nowhere', () => {
    mkdirSync(join(folders.project, 'shared'));
    const links = {
      '.claude': folders.home,
      '.pi': join(folders.home, 'none'),
      '.qoder': join(folders.project, 'shared'),
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folders.project, name), 'junction');
    assert.deepEqual(
      install({ tools: ['claude', 'pi', 'qoder'] }).map(({ outcome }) => outcome),
      ['linked', 'linked', 'created'],
    );
    assert.deepEqual(readdirSync(folders.home), []);
  });
});
