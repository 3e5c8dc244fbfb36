const TELLING_ARGUMENTS = ['command', 'pattern', 'globPattern', 'query', 'path', 'url', 'toolName', 'description'];

/** The one argument of a Cursor tool call that tells a person most about it. */
export function targetOf(args: unknown): string {
  const values = TELLING_ARGUMENTS.map((name): unknown => Reflect.get(Object(args), name));
  return values.find((value): value is string => typeof value === 'string' && value !== '') ?? '';
}
