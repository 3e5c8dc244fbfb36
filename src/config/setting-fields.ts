import * as z from 'zod';
import { type SettingKey, Settings } from '../core/settings.ts';

/** One setting, as each source spells it. */
export interface SettingField {
  key: SettingKey;
  flag: string;
  variable: string;
  /** The name under `loopCursor.` in the editor. */
  editorKey: string;
  takes: 'value' | 'list' | 'switch';
  description: string;
  default: Settings[SettingKey];
  schema: z.core.JSONSchema.JSONSchema;
}

export const VARIABLE_PREFIX = 'LOOP_CURSOR_';
export const EDITOR_SECTION = 'loopCursor';

const DEFAULTS = Settings.parse({});

export const SETTING_FIELDS: SettingField[] = Settings.keyof().options.map((key) => {
  const { $schema: _, ...schema } = z.toJSONSchema(Settings.shape[key], { io: 'input' });
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  return {
    key,
    flag: `--${key.replaceAll('_', '-')}`,
    variable: VARIABLE_PREFIX + key.toUpperCase(),
    editorKey: key.replace(/_(.)/g, (_match, letter: string) => letter.toUpperCase()),
    takes: schema.type === 'array' ? 'list' : schema.type === 'boolean' ? 'switch' : 'value',
    description: schema.description ?? '',
    default: DEFAULTS[key],
    schema,
  };
});
