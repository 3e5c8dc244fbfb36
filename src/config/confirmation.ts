import * as z from 'zod';
import { digest } from '../core/digest.ts';
import type { SettingKey, Settings } from '../core/settings.ts';
import { unique } from '../core/text.ts';
import { type Remembered, remembered } from './remembered.ts';

/** A value from a file in the repository that has no effect until the user confirms it. */
export interface Withheld {
  key: SettingKey;
  value: Settings[SettingKey];
  /** The path of config.json, or "the workspace settings". */
  source: string;
}

/** Lets these exact values take effect in this checkout from now on. */
export function confirm(checkout: string, withheld: Withheld[]): void {
  const record = confirmations(checkout);
  record.write(unique([...(record.read() ?? []), ...withheld.map(fingerprint)]));
}

/** Whether a value would let whoever wrote the repository run programs or lift gates, and the user has not agreed. */
export function awaitsConfirmation(checkout: string, setting: Withheld): boolean {
  return grantsPower(setting) && !confirmations(checkout).read()?.includes(fingerprint(setting));
}

function grantsPower({ key, value }: Withheld): boolean {
  if (key === 'agent' || key.endsWith('_agent')) return value !== 'cursor';
  if (key === 'mode') return value === 'unsafe';
  if (key === 'sandbox') return value === 'off';
  if (key === 'mcp') return value === true;
  if (key === 'allow') return Array.isArray(value) && value.length > 0;
  return key.endsWith('_command') || key.endsWith('_path');
}

function confirmations(checkout: string): Remembered<string[]> {
  return remembered(checkout, 'confirmed-settings', z.array(z.string()));
}

function fingerprint({ key, value }: Withheld): string {
  return digest(JSON.stringify([key, value]), 64);
}
