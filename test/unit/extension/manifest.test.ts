import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { configJsonSchema, editorConfiguration } from '../../../src/config/setting-schemas.ts';
import { TRAITS } from '../../../src/extension/view/traits.ts';

const ROOT = resolve(import.meta.dirname, '../../..');
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const { contributes, icon } = JSON.parse(read('package.json'));
const asJson = (value) => JSON.parse(JSON.stringify(value));

describe("the extension's manifest", () => {
  it('has the settings and the schema that `npm run manifest` would write', () => {
    assert.deepEqual(contributes.configuration, asJson(editorConfiguration()));
    assert.deepEqual(JSON.parse(read(contributes.jsonValidation[0].url)), asJson(configJsonSchema()));
  });

  it('names only commands, traits and files that exist', () => {
    const { commands, configuration: _, ...rest } = contributes;
    const text = JSON.stringify(rest);
    const known = commands.map(({ command }) => command);
    const named = [...text.matchAll(/(?:"command":"|command:|onCommand:)(loopCursor\.\w+)/g)].map(([, name]) => name);
    assert.deepEqual(
      named.filter((name) => !known.includes(name)),
      [],
    );

    const traits = contributes.menus['view/item/context'].flatMap(({ when }) =>
      /\\b\(?(.*?)\)?\\b/.exec(when)![1]!.split('|'),
    );
    assert.deepEqual(
      traits.filter((trait) => trait !== 'savepoint' && !(trait in TRAITS)),
      [],
    );

    const files = [icon, ...text.match(/media\/[^"]+/g)!];
    assert.deepEqual(
      files.filter((file) => !existsSync(join(ROOT, file))),
      [],
    );
  });

  it('has every command of its palette in the manual', () => {
    const hidden = contributes.menus.commandPalette
      .filter(({ when }) => when === 'false')
      .map(({ command }) => command);
    const titles = contributes.commands.filter(({ command }) => !hidden.includes(command)).map(({ title }) => title);
    assert.deepEqual(
      titles.filter((title) => !read('docs/editor.md').includes(title)),
      [],
    );
  });
});
