const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?|host\.docker\.internal|)$/i;

/** The host of a URL, or of `host:port/path`. */
export function hostOf(address: string): string {
  const authority = address.replace(/^[\w+.:-]+:\/\//, '').split(/[/?#]/, 1)[0] ?? '';
  const host = authority.slice(authority.lastIndexOf('@') + 1);
  return /^\[[^\]]*\]|^::1$|^[^:]*/.exec(host)?.[0] ?? '';
}

export function isLoopback(address: string): boolean {
  return LOOPBACK.test(hostOf(address));
}

/** A host of the kind that tests and examples name: `db`, `example.com`, `shop.test`. */
export function isMadeUp(address: string): boolean {
  return /^[^.]*$|(^|\.)(example(\.\w+)?|test|invalid)$/i.test(hostOf(address));
}
