import { isDeepStrictEqual } from 'node:util';
import type { Spec } from '../core/brief.ts';
import { LoopError } from '../core/errors.ts';
import { type SettingKey, Settings } from '../core/settings.ts';
import { unique } from '../core/text.ts';
import { findConfigFile, readConfigFile } from './config-file.ts';
import { awaitsConfirmation, type Withheld } from './confirmation.ts';
import { EDITOR_SECTION, SETTING_FIELDS, VARIABLE_PREFIX } from './setting-fields.ts';
import { parseGiven } from './setting-values.ts';

/** What was typed on the command line, by setting key. */
export type Flags = Record<string, string | string[] | boolean | undefined>;

/** In order of precedence. */
export interface SettingSources {
  flags: Flags;
  spec?: Spec;
  env: Record<string, string | undefined>;
  /** config.json is the nearest one from `folder` up to `checkout`. */
  folder: string;
  checkout: string;
  /** Only the values that are set explicitly, by their names under `loopCursor.`. */
  editor?: { workspace: Record<string, unknown>; user: Record<string, unknown> };
}

interface Layer {
  values: Partial<Settings>;
  /** Set when the values come from a file in the repository. */
  source?: string;
}

export function resolveSettings(sources: SettingSources): { settings: Settings; withheld: Withheld[] } {
  const layers = layersOf(sources);
  const chosen: Partial<Record<SettingKey, unknown>> = {};
  const withheld: Withheld[] = [];
  for (const { key } of SETTING_FIELDS) {
    const passedOver: Withheld[] = [];
    for (const { values, source } of layers) {
      const value = values[key];
      if (value === undefined) continue;
      if (source === undefined || !awaitsConfirmation(sources.checkout, { key, value, source })) {
        chosen[key] = value;
        break;
      }
      passedOver.push({ key, value, source });
    }
    withheld.push(...passedOver.filter(({ value }) => !isDeepStrictEqual(value, chosen[key])));
  }
  chosen.deny = unique(layers.flatMap(({ values }) => values.deny ?? []));
  return { settings: Settings.parse(chosen), withheld };
}

/** The settings that flags give, and no others. */
export function parseFlags(flags: Flags): Partial<Settings> {
  const given = Object.entries(flags).map(([key, value]) => ({ name: `--${key.replaceAll('_', '-')}`, value }));
  return parseGiven(given, (field) => field.flag);
}

function layersOf({ flags, spec, env, folder, checkout, editor }: SettingSources): Layer[] {
  const fromFlags = parseFlags(flags);
  // A flag adds to a spec's checks: every command of a spec counts.
  if (spec?.checks.length) fromFlags.verify = unique([...spec.checks, ...(fromFlags.verify ?? [])]);
  const configFile = findConfigFile(folder, checkout);
  return [
    { values: fromFlags },
    { values: spec ? limitsOf(spec) : {} },
    { values: parseVariables(env) },
    { values: configFile ? readConfigFile(configFile) : {}, source: configFile },
    { values: parseEditor(editor?.workspace, 'Workspace settings'), source: 'the workspace settings' },
    { values: parseEditor(editor?.user, 'User settings') },
  ];
}

function limitsOf({ maxCycles, noProgress, budget }: Spec): Partial<Settings> {
  return {
    max_cycles: maxCycles,
    // A spec counts the iterations that are alike, and the first of those did change something.
    max_idle_cycles: Math.max(noProgress - 1, 1),
    max_tokens: budget.tokens,
    max_dollars: budget.dollars,
    max_hours: budget.hours,
    max_calls: budget.calls,
  };
}

function parseVariables(env: SettingSources['env']): Partial<Settings> {
  const given = Object.entries(env).flatMap(([spelled, text]) => {
    const name = spelled.toUpperCase();
    if (!name.startsWith(VARIABLE_PREFIX) || !text?.trim()) return [];
    const isList = SETTING_FIELDS.some((field) => field.variable === name && field.takes === 'list');
    return [{ name, value: isList ? listIn(name, text) : text }];
  });
  return parseGiven(given, (field) => field.variable);
}

function listIn(name: string, text: string): unknown {
  // `[ -f file ]` and `[[ … ]]` are commands.
  if (!/^\s*\[/.test(text) || /^\s*\[\[?\s+(?![\s\]])(?!"[^$])/.test(text)) return text;
  try {
    return JSON.parse(text);
  } catch {
    throw new LoopError('input', `${name} must be one value, or a JSON array such as ["first", "second"].`);
  }
}

function parseEditor(values: Record<string, unknown> | undefined, place: string): Partial<Settings> {
  // Clearing a box in the settings editor leaves an empty string.
  const set = Object.entries(values ?? {}).filter(([, value]) => value !== '');
  const given = set.map(([name, value]) => ({ name: `${EDITOR_SECTION}.${name}`, value, place }));
  return parseGiven(given, (field) => `${EDITOR_SECTION}.${field.editorKey}`);
}
