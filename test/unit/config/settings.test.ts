import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { writeProjectConfig } from '../../../src/config/config-file.ts';
import { confirm } from '../../../src/config/confirmation.ts';
import { remembered } from '../../../src/config/remembered.ts';
import { SETTING_FIELDS } from '../../../src/config/setting-fields.ts';
import { configJsonSchema, editorConfiguration } from '../../../src/config/setting-schemas.ts';
import { parseFlags, resolveSettings, type SettingSources } from '../../../src/config/settings.ts';
import { Settings } from '../../../src/core/settings.ts';
import { projectDataFolder } from '../../../src/system/paths.ts';
import { put, useFolders } from './folders.ts';
import { CLEAN } from './specs.ts';

type Given = Partial<SettingSources> & { config?: string; user?: object; workspace?: object };

describe('settings', () => {
  const folders = useFolders();
  const configIn = (folder: string) => join(folder, '.cursor/loop-cursor/config.json');
  function resolve({ config, user, workspace, ...sources }: Given) {
    if (config !== undefined) put(configIn(folders.project), config);
    const editor = { user: { ...user }, workspace: { ...workspace } };
    return resolveSettings({
      flags: {},
      env: {},
      folder: folders.project,
      checkout: folders.project,
      editor,
      ...sources,
    });
  }

  it('takes each value from the earliest source', () => {
    const sources: Given[] = [
      { user: { maxCycles: 9 } },
      { workspace: { maxCycles: 8 } },
      { config: '{ "max_cycles": 7 }' },
      { env: { LOOP_CURSOR_MAX_CYCLES: '6' } },
      { spec: CLEAN },
      { flags: { max_cycles: '3' } },
    ];
    const caps = sources.map(
      (_, index) => resolve(Object.assign({}, ...sources.slice(0, index + 1))).settings.max_cycles,
    );
    assert.deepEqual(caps, [9, 8, 7, 6, 4, 3]);
  });

  const readings: [Given, Partial<Settings>][] = [
    [{ config: '' }, {}],
    [{ config: '{ "mode": "Safe " }' }, { mode: 'safe' }],
    [{ config: '// nothing yet' }, {}],
    [
      { config: '\ufeff{\r\n\u00a0"$schema": "x", // a\r\n "mode": "safe", /* b */ "model": null,\r\n}' },
      { mode: 'safe' },
    ],
    [{ config: '{ "verify": "a, b", "max_hours": "1.5" }' }, { verify: ['a, b'], max_hours: 1.5 }],
    [{ env: { LOOP_CURSOR_MODE: '', LOOP_CURSOR_MCP: '1', PATH: 'x' } }, { mcp: true }],
    [{ env: { LOOP_CURSOR_VERIFY: '[ "a", "b" ]', LOOP_CURSOR_COPY: '.env' } }, { verify: ['a', 'b'], copy: ['.env'] }],
    [{ env: { LOOP_CURSOR_VERIFY: '[ "$A" = 1 ]' } }, { verify: ['[ "$A" = 1 ]'] }],
    [{ flags: { model: '5', max_wait: '0', mcp: false, mode: undefined } }, { model: '5', max_wait: 0 }],
    [{ user: { maxPart1Rounds: 2, model: '', nodePath: null } }, { max_part1_rounds: 2 }],
    [{ flags: { deny: ['a'] }, config: '{ "deny": ["b", "a"] }', user: { deny: ['c'] } }, { deny: ['a', 'b', 'c'] }],
    [
      {
        flags: { verify: ['make'] },
        spec: { ...CLEAN, budget: { dollars: 5 } },
        user: { maxTokens: 9, verify: ['x'] },
      },
      { verify: ['npm test', 'make'], max_cycles: 4, max_idle_cycles: 2, max_dollars: 5, max_tokens: 9 },
    ],
  ];
  for (const [given, values] of readings) {
    it(`reads ${JSON.stringify(given).slice(0, 100)}`, () => {
      assert.deepEqual(resolve(given), { settings: Settings.parse(values), withheld: [] });
    });
  }

  const refusals: [Given, RegExp][] = [
    [{ flags: { max_cycles: '0' } }, /^--max-cycles must be a whole number from 1, not "0"/],
    [{ flags: { max_wait: '' } }, /^--max-wait must be a number from 0/],
    [{ flags: { max_tokens: '200.000' } }, /^--max-tokens must be a whole number/],
    [{ flags: { model: 'a b' } }, /^--model must be a model id/],
    [{ env: { LOOP_CURSOR_MODE: 'fast' } }, /^LOOP_CURSOR_MODE must be one of safe, interactive, auto, unsafe/],
    [{ env: { LOOP_CURSOR_MAX_CYLCES: '3' } }, /Did you mean LOOP_CURSOR_MAX_CYCLES\?/],
    [{ env: { LOOP_CURSOR_API_KEY: 'hush' } }, /^(?!.*hush).*comes from CURSOR_API_KEY/],
    [{ env: { LOOP_CURSOR_VERIFY: '["a",' } }, /^LOOP_CURSOR_VERIFY must be one value, or a JSON array/],
    [{ config: '{\n"maxCycles": 3 }' }, /config\.json, line 2: maxCycles is not a setting\. Did you mean max_cycles\?/],
    [{ config: '{ "__proto__": {} }' }, /__proto__ is not a setting/],
    [{ config: '{\r\n\r\n"verify": [1] }' }, /line 3: verify must be a list, each entry text/],
    [{ config: '{ "mode": "safe",\n"mode": "auto" }' }, /line 2: mode is set twice/],
    [{ config: '{ "mode": "safe"\n"model": "x" }' }, /line 2: this is not valid JSON \(comma expected/],
    [{ config: '[]' }, /one object/],
    [{ config: `{}${' '.repeat(1e6)}` }, /limit is 1 MB/],
    [{ workspace: { checkTimeout: 1 } }, /^Workspace settings: .*Did you mean loopCursor\.checkTimeoutSeconds\?/],
  ];
  for (const [given, message] of refusals) {
    it(`refuses: ${message.source}`, () => assert.throws(() => resolve(given), { kind: 'input', message }));
  }

  it('takes the nearest config.json, and none above the checkout', () => {
    const folder = join(folders.project, 'web/src');
    mkdirSync(folder, { recursive: true });
    const capIn = (where: string, cap: number) => {
      put(configIn(where), `{ "max_cycles": ${cap} }`);
      return resolve({ folder }).settings.max_cycles;
    };
    assert.deepEqual([capIn(folders.root, 1), capIn(folders.project, 2), capIn(join(folder, '..'), 3)], [5, 2, 3]);
  });

  it('parses flags alone, with no defaults', () => {
    assert.deepEqual(parseFlags({ max_cycles: '9', verify: undefined }), { max_cycles: 9 });
  });

  describe('from the repository', () => {
    const powers = {
      mode: 'unsafe',
      allow: ['x *'],
      mcp: true,
      agent: 'aider',
      review_agent: 'command',
      agent_command: 'x',
      node_path: './x',
      sandbox: 'off',
    };
    for (const [key, value] of Object.entries(powers)) {
      const { editorKey } = SETTING_FIELDS.find((field) => field.key === key)!;
      for (const given of [{ config: JSON.stringify({ [key]: value }) }, { workspace: { [editorKey]: value } }]) {
        it(`withholds ${JSON.stringify(given)} until it is confirmed`, () => {
          const { settings, withheld } = resolve(given);
          assert.deepEqual(settings, Settings.parse({}));
          assert.deepEqual(
            withheld.map((each) => [each.key, each.value]),
            [[key, value]],
          );
          confirm(folders.project, withheld);
          assert.deepEqual(resolve(given), { settings: Settings.parse({ [key]: value }), withheld: [] });
        });
      }
    }

    it('asks again when the value changes, and uses the next source meanwhile', () => {
      confirm(folders.project, resolve({ config: '{ "allow": ["a"] }' }).withheld);
      const { settings, withheld } = resolve({ config: '{ "allow": ["a", "b"] }', user: { allow: ['mine'] } });
      assert.deepEqual(settings.allow, ['mine']);
      assert.deepEqual(withheld, [{ key: 'allow', value: ['a', 'b'], source: configIn(folders.project) }]);
    });

    it('does not ask about what would make no difference', () => {
      const config = '{ "mode": "unsafe", "mcp": true, "agent": "cursor" }';
      assert.deepEqual(resolve({ config, flags: { mode: 'safe' }, user: { mcp: true } }).withheld, []);
    });
  });

  it('describes every setting to the editor and in the JSON schema', () => {
    const keys = Object.keys(Settings.shape);
    const { properties } = editorConfiguration() as any;
    assert.equal(Object.keys(properties).length, keys.length);
    const user = Object.entries<any>(properties).map(([name, { default: value }]) => [name.split('.')[1], value]);
    assert.deepEqual(resolve({ user: Object.fromEntries(user) }).settings, Settings.parse({}));

    const schema = z.fromJSONSchema(configJsonSchema() as any);
    const verdicts = [{ $schema: 'x', mode: null, verify: ['a'] }, { mode: 'fast' }, { max_cycles: 0 }, { other: 1 }];
    assert.deepEqual(
      verdicts.map((config) => schema.safeParse(config).success),
      [true, false, false, false],
    );
  });

  describe('written by init', () => {
    const files: [before: string | undefined, after: string][] = [
      [undefined, '{\n  "setup": ["a"],\n  "verify": ["b"]\n}\n'],
      ['{}', '{\n  "setup": ["a"],\n  "verify": ["b"]\n}'],
      ['// mine', '// mine\n{\n  "setup": ["a"],\n  "verify": ["b"]\n}\n'],
      ['{ // top\r\n\t"verify": null // why\r\n}', '{ // top\r\n\t"setup": ["a"],\r\n\t"verify": null // why\r\n}'],
      ['{"setup":[],"verify":"x"}', '{"setup":[],"verify":"x"}'],
    ];
    for (const [before, after] of files) {
      it(`adds what ${JSON.stringify(before)} lacks`, () => {
        if (before !== undefined) put(configIn(folders.project), before);
        const { path } = writeProjectConfig(folders.project, { setup: ['a'], verify: ['b'] });
        assert.equal(readFileSync(path, 'utf8'), after);
      });
    }

    it('does not follow a link out of the project', () => {
      symlinkSync(folders.home, join(folders.project, '.cursor'), 'junction');
      assert.throws(() => writeProjectConfig(folders.project, {}), /leaves the project/);
      assert.deepEqual(readdirSync(folders.home), []);
    });
  });

  it('remembers for one checkout, and forgets a damaged record', () => {
    const record = remembered(folders.project, 'checks', z.array(z.string()));
    record.write(['a']);
    assert.deepEqual(record.read(), ['a']);
    assert.equal(remembered(folders.root, 'checks', z.unknown()).read(), undefined);
    for (const damage of ['["a', '{}']) {
      put(join(projectDataFolder(folders.project), 'remembered/checks.json'), damage);
      assert.equal(record.read(), undefined);
    }
  });
});
