/** A failure that the user can act on. Faces show its message as it is, with no stack. */
export class LoopError extends Error {
  /** `input` is bad usage, `auth` a missing or refused key, `failure` anything else. */
  readonly kind: 'input' | 'auth' | 'failure';

  constructor(kind: LoopError['kind'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
