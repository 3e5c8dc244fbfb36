import { type Command, Option } from 'commander';
import { SETTING_FIELDS } from '../config/setting-fields.ts';
import type { Flags } from '../config/settings.ts';
import { LoopError } from '../core/errors.ts';
import { MODES } from '../core/steps.ts';
import type { Host } from '../engine/host.ts';
import { collect, isAttended, keyFromEnvironment } from './options.ts';

/** Gives a command a flag for every setting. */
export function withSettingFlags(command: Command): Command {
  command.optionsGroup('Settings:');
  for (const { flag, takes, description, default: usual, schema } of SETTING_FIELDS) {
    const help = `${description}${typeof usual === 'string' || typeof usual === 'number' ? ` Default: ${usual}.` : ''}`;
    if (takes === 'switch') command.option(flag, help).addOption(new Option(flag.replace('--', '--no-')).hideHelp());
    else if (takes === 'list') command.option(`${flag} <value>`, `${help} Repeatable.`, collect);
    else command.option(`${flag} <value>`, schema.enum ? `${help} One of: ${schema.enum.join(', ')}.` : help);
  }
  for (const mode of MODES) command.option(`--${mode}`, `Short for --mode ${mode}.`);
  return command;
}

/** This terminal, as the engine sees it. */
export function hostOf(options: object): Host {
  const given: Flags = { ...options };
  const flags: Flags = Object.fromEntries(
    SETTING_FIELDS.flatMap(({ key, editorKey }) => (given[editorKey] === undefined ? [] : [[key, given[editorKey]]])),
  );
  const modes = new Set([
    ...MODES.filter((mode) => given[mode]),
    ...(flags.mode === undefined ? [] : [String(flags.mode)]),
  ]);
  if (modes.size > 1) throw new LoopError('input', `Choose one mode, not ${[...modes].join(' and ')}.`);
  for (const mode of modes) flags.mode = mode;
  return { cwd: process.cwd(), key: keyFromEnvironment(), attended: isAttended(), flags };
}
