import picomatch from 'picomatch';
import { type Call, callsIn } from './calls.ts';

/** The `scripts` of a package.json. */
export type Scripts = Record<string, string>;

/** The scripts that running `name` runs: itself, its pre and post scripts, and those that they call. */
export function scriptsRunBy(name: string, scripts: Scripts): string[] {
  const reached = new Set(Object.hasOwn(scripts, name) ? [name] : []);
  for (const script of reached) {
    const called = callsIn(scripts[script] ?? '').flatMap((call) => scriptsCalledBy(call, scripts));
    for (const next of [`pre${script}`, `post${script}`, ...called])
      if (Object.hasOwn(scripts, next)) reached.add(next);
  }
  return [...reached];
}

const ELSEWHERE = /^(-r|-w|-C|-F|-ws|workspaces?|--(recursive|workspaces?|filter|prefix|cwd|dir))(=|$)/;

/** The scripts of this package that a call names. */
export function scriptsCalledBy({ program, args }: Call, scripts: Scripts): string[] {
  const names = Object.keys(scripts);
  const operands = args.filter((arg) => arg !== '' && !arg.startsWith('-'));
  if (/^(npm-run-all2?|run-s|run-p|concurrently)$/.test(program)) {
    const patterns = operands.map((operand) => operand.replace(/^(npm|pnpm|yarn|bun)(:| run | )(?=.)/, ''));
    return names.filter((name) => picomatch.isMatch(name, patterns));
  }
  if (program === 'node' && args[0] === '--run') return names.filter((name) => name === args[1]);
  if (!/^(npm|pnpm|yarn|bun)$/.test(program) || args.some((arg) => ELSEWHERE.test(arg))) return [];
  const [verb, operand] = operands;
  if (verb === 'run' || verb === 'run-script') return names.filter((name) => name === operand);
  // Only pnpm and yarn take any script's name as a verb, and `bun test` is bun's own runner.
  const isScript = program === 'npm' ? verb === 'test' : program !== 'bun';
  return names.filter((name) => isScript && name === verb);
}
