/** Shortens `text` to `limit` characters by cutting its end. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1)}…`;
}

/** Shortens `text` by cutting its middle, since output says most at its start and its end. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2) - 2;
  return `${text.slice(0, half)}\n…\n${text.slice(-half)}`;
}

/** Drops what a terminal would obey, and what reorders the text around it. Keeps tabs and line breaks. */
export function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\t\n]|\p{Bidi_Control}/gu, '');
}

export function oneLine(text: string, limit = 200): string {
  const start = printable(text.slice(0, limit * 8));
  return clip(start.replace(/\s+/g, ' ').trim(), limit);
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

/** "a, b, c and 4 more". */
export function listSome(items: readonly string[], limit = 5): string {
  const rest = items.length - limit;
  return items.slice(0, limit).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

export function duration(ms: number): string {
  if (ms > 0 && ms < 950) return `${Math.max(ms / 1000, 0.1).toFixed(1)}s`;
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}
