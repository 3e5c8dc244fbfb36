/** Undefined if it throws. The gates are shown paths that cannot be looked at, and files that do not parse. */
export function attempt<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}
