import { readSpec } from '../../config/spec/read.ts';
import type { Spec } from '../../core/brief.ts';
import { LoopError } from '../../core/errors.ts';

export const SPEC_FILE = 'LOOP_SPEC.md';

/** Throws every problem, each with its line. */
export function requireSpec(text: string, name: string): Spec {
  const { spec, problems } = readSpec(text);
  if (!spec)
    throw new LoopError('input', problems.map(({ line, message }) => `${name}:${line}: ${message}`).join('\n'));
  return spec;
}
