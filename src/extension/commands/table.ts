import { ACCOUNT } from './account.ts';
import type { Commands } from './command.ts';
import { CONTROLLING } from './controlling.ts';
import { GATES } from './gates.ts';
import { INSPECTING } from './inspecting.ts';
import { RESUMING } from './resuming.ts';
import { SETTING_UP } from './setting-up.ts';
import { SPECS } from './specs.ts';
import { STARTING } from './starting.ts';
import { TAKING } from './taking.ts';

/** Every command in the manifest, by its name less the prefix. */
export const COMMANDS: Commands = {
  ...STARTING,
  ...RESUMING,
  ...CONTROLLING,
  ...INSPECTING,
  ...TAKING,
  ...SPECS,
  ...GATES,
  ...SETTING_UP,
  ...ACCOUNT,
};
