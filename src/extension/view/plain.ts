import { oneLine } from '../../core/text.ts';

/**
 * One line for a notification, the status bar, a picker or a prompt. There the editor would make `[x](command:…)` a
 * link and `$(x)` an icon, and it has no escape that works in all of them, so an invisible character breaks each up.
 */
export function plain(text: string, limit = 200): string {
  return oneLine(text, limit).replace(/(?<=[\]$])\(/g, '\u200b(');
}
