import type { Check } from '../../core/check.ts';
import { type Call, callsIn } from '../calls.ts';
import { type Scripts, scriptsRunBy } from '../scripts.ts';

/** A purpose that a script may serve, with its usual names, best first. */
export interface Role {
  kind: Check['kind'];
  names: string[];
}

const role = (kind: Check['kind'], names: string): Role => ({ kind, names: names.split(' ') });

export const ROLES = [
  role('build', 'build'),
  role('types', 'typecheck type-check check-types check:types types:check test:types lint:types tsc'),
  role('lint', 'lint:check lint lint:ci'),
  role('lint', 'format:check check:format check-format format-check fmt:check prettier:check'),
  role('test', 'test test:ci test:run test:unit tests unit'),
];

/** The script that fills a role and can serve as a check. */
export function scriptFor({ kind, names }: Role, scripts: Scripts): string | undefined {
  const usable = names.filter((name) => {
    const calls = callsOf(name, scripts);
    return calls.some(({ program }) => !/^(echo|exit|true|false|:)$/.test(program)) && !calls.some(watches);
  });
  const harmless = usable.find((name) => !callsOf(name, scripts).some(rewrites));
  // Without a build or tests there would be no evidence at all.
  return harmless ?? (kind === 'test' || kind === 'build' ? usable[0] : undefined);
}

/** Whether running `outer` does all that `inner` does. */
export function covers(outer: string, inner: string, scripts: Scripts): boolean {
  const linesOf = (name: string): string[] => callsOf(name, scripts).map(({ words }) => words.join(' '));
  const done = linesOf(outer);
  return scriptsRunBy(outer, scripts).includes(inner) || linesOf(inner).every((line) => done.includes(line));
}

function callsOf(name: string, scripts: Scripts): Call[] {
  return scriptsRunBy(name, scripts).flatMap((script) => callsIn(scripts[script] ?? ''));
}

function watches({ program, args }: Call): boolean {
  return (
    program === 'nodemon' ||
    args.some((arg) => /^--(watch|watchAll|ui)(=true)?$/.test(arg)) ||
    (/^(vitest|cypress|cargo)$/.test(program) && /^(watch|dev|open)$/.test(args[0] ?? '')) ||
    (/^(tsc|mocha|vitest|rollup|webpack|ava)$/.test(program) && args.includes('-w'))
  );
}

function rewrites({ program, args }: Call): boolean {
  return (
    args.some((arg) => /^--(fix|write|apply|apply-unsafe|updateSnapshot|update)$/.test(arg)) ||
    (program === 'prettier' && args.includes('-w')) ||
    (/^(jest|vitest)$/.test(program) && args.includes('-u'))
  );
}
