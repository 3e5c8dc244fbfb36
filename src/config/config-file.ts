import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { getNodeValue, type Node } from 'jsonc-parser';
import { LoopError } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';
import { readUserFile } from '../system/files.ts';
import { parseJsonc } from '../system/jsonc.ts';
import { isWithin, LOOP_FOLDER } from '../system/paths.ts';
import { leadsOutOf, saveFile } from './saving.ts';
import { type GivenSetting, parseGiven } from './setting-values.ts';

/** The nearest config.json from `folder` up to `checkout`. */
export function findConfigFile(folder: string, checkout: string): string | undefined {
  const top = realpathSync.native(checkout);
  for (let at = realpathSync.native(folder); ; at = dirname(at)) {
    if (existsSync(configPath(at))) return configPath(at);
    if (at === top || !isWithin(top, at)) return undefined;
  }
}

export function readConfigFile(path: string): Partial<Settings> {
  return parseConfig(readUserFile(path), path).values;
}

/** Creates the folder's config.json, or adds the keys that it lacks. What is there stays as it was typed. */
export function writeProjectConfig(
  folder: string,
  values: Partial<Settings>,
): { path: string; created: boolean; added: string[] } {
  const path = configPath(folder);
  if (leadsOutOf(folder, path)) throw new LoopError('input', `${path} is behind a link that leaves the project.`);
  const created = !existsSync(path);
  const text = created ? '' : readUserFile(path);
  const { root, keys } = parseConfig(text, path);
  const missing = Object.entries(values).filter(([key, value]) => value !== undefined && !keys.has(key));
  if (created || missing.length > 0) saveFile(path, withProperties(text, root, missing));
  return { path, created, added: missing.map(([key]) => key) };
}

function configPath(folder: string): string {
  return join(folder, LOOP_FOLDER, 'config.json');
}

function parseConfig(saved: string, path: string): { root?: Node; keys: Set<string>; values: Partial<Settings> } {
  const { root, fault, lineAt } = parseJsonc(saved);
  const placeOf = (offset: number): string => `${path}, line ${lineAt(offset)}`;
  if (fault) {
    throw new LoopError('input', `${path}, line ${fault.line}: this is not valid JSON (${fault.what}).`, {
      fix: 'settings',
    });
  }
  if (root && root.type !== 'object') {
    throw new LoopError('input', `${placeOf(root.offset)}: settings go in one object, such as { "mode": "safe" }.`, {
      fix: 'settings',
    });
  }

  const keys = new Set<string>();
  const values: Partial<Settings> = {};
  for (const { offset, children: [key, value] = [] } of root?.children ?? []) {
    const given: GivenSetting = {
      name: String(key?.value),
      value: value && getNodeValue(value),
      place: placeOf(offset),
    };
    if (keys.has(given.name))
      throw new LoopError('input', `${given.place}: ${given.name} is set twice. Keep one.`, { fix: 'settings' });
    keys.add(given.name);
    if (given.name !== '$schema')
      Object.assign(
        values,
        parseGiven([given], (field) => field.key),
      );
  }
  return { root, keys, values };
}

/** New keys go first: after the last one they would come between it and its comment. */
function withProperties(text: string, root: Node | undefined, properties: [string, unknown][]): string {
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const added = properties.map(([key, value]) => `${eol}${indent}"${key}": ${JSON.stringify(value)}`).join(',');
  if (!root) return `${text}${/[^\n]$/.test(text) ? eol : ''}{${added}${eol}}${eol}`;
  const comment = /^[ \t]*\/\/.*/.exec(text.slice(root.offset + 1))?.[0] ?? '';
  const at = root.offset + 1 + comment.length;
  const rest = text.slice(at);
  return (
    text.slice(0, at) + added + (root.children?.length ? ',' : '') + (/^[ \t]*[\r\n]/.test(rest) ? '' : eol) + rest
  );
}
