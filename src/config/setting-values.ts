import { distance } from 'fastest-levenshtein';
import * as z from 'zod';
import { LoopError } from '../core/errors.ts';
import { Settings } from '../core/settings.ts';
import { oneLine } from '../core/text.ts';
import { SETTING_FIELDS, type SettingField } from './setting-fields.ts';

/** A setting as the user gave it. */
export interface GivenSetting {
  name: string;
  value: unknown;
  /** Where to find it, such as "config.json, line 3", if the name does not say. */
  place?: string;
}

/** Validates what one source gives. The result holds only the keys that were set, never a default. */
export function parseGiven(given: GivenSetting[], spell: (field: SettingField) => string): Partial<Settings> {
  const entries = given.flatMap(({ name, value, place }) => {
    const refusal = (why: string): LoopError =>
      new LoopError('input', `${place ? `${place}: ` : ''}${why}`, { fix: place ? 'settings' : undefined });
    const field = SETTING_FIELDS.find((candidate) => spell(candidate) === name);
    if (!field) throw refusal(`${oneLine(name, 80)} is not a setting. ${adviceOn(name, spell)}`);
    if (value === undefined || value === null) return [];
    const parsed = Settings.shape[field.key].safeParse(typed(value, field));
    if (parsed.success) return [[field.key, parsed.data] as const];
    throw refusal(`${name} must be ${expectation(field.schema)}, not ${oneLine(JSON.stringify(value), 80)}.`);
  });
  return Object.fromEntries(entries);
}

/** Flags and variables can only give text, and people quote numbers in JSON. */
function typed(value: unknown, { schema }: SettingField): unknown {
  if (typeof value !== 'string') return value;
  if (schema.type === 'array') return [value];
  if (schema.type === 'boolean') return z.stringbool().safeParse(value.trim()).data ?? value;
  if (schema.type === 'string') return schema.enum ? value.trim().toLowerCase() : value.trim();
  // "1.000" is one to some and a thousand to others.
  return /^(?![1-9]\d{0,2}\.\d{3}$)\d*\.?\d+$/.test(value.trim()) ? Number(value) : value;
}

function expectation(schema: SettingField['schema']): string {
  const most = schema.maximum === undefined ? '' : `, up to ${schema.maximum}`;
  if (schema.enum) return `one of ${schema.enum.join(', ')}`;
  if (schema.pattern) return 'a model id, then any ",name=value"';
  switch (schema.type) {
    case 'boolean':
      return 'true or false';
    case 'integer':
      return `a whole number from ${schema.minimum}${most}`;
    case 'number':
      return `a number ${schema.minimum === undefined ? `above ${schema.exclusiveMinimum}` : `from ${schema.minimum}`}${most}`;
    case 'array':
      return typeof schema.items === 'object' && !Array.isArray(schema.items)
        ? `a list, each entry ${expectation(schema.items)}`
        : 'a list';
    default:
      return 'text that is not empty';
  }
}

function adviceOn(name: string, spell: (field: SettingField) => string): string {
  if (/api.?key/i.test(name)) return 'The key comes from CURSOR_API_KEY or "Loop: Set API Key".';
  const letters = (text: string): string => text.toLowerCase().replace(/^loop.?cursor|[^a-z\d]/g, '');
  const wanted = letters(name.slice(0, 80)).replace(/iterations?/, 'cycles');
  const gap = ({ key }: SettingField): number => distance(wanted, letters(key));
  const nearest = SETTING_FIELDS.reduce((best, field) => (gap(field) < gap(best) ? field : best));
  const likely =
    gap(nearest) <= Math.max(2, wanted.length / 3)
      ? nearest
      : SETTING_FIELDS.find(({ key }) => wanted.length > 3 && letters(key).includes(wanted));
  return likely ? `Did you mean ${spell(likely)}?` : '"loop-cursor run --help" lists them all.';
}
