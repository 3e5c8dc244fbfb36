/** What the user must put right, for a face that can take them there. */
export type Fix = 'model' | 'git' | 'node' | 'settings' | 'folder';

/** A failure that the user can act on. Faces show its message as it is, with no stack. */
export class LoopError extends Error {
  /** `input` is bad usage, `auth` a missing or refused key, `failure` anything else. */
  readonly kind: 'input' | 'auth' | 'failure';
  readonly fix: Fix | undefined;

  constructor(kind: LoopError['kind'], message: string, options?: ErrorOptions & { fix?: Fix }) {
    super(message, options);
    this.kind = kind;
    this.fix = options?.fix;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
