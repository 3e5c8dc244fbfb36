import { execa } from 'execa';
import { type Files, World } from '../test/rig/world.ts';

export interface Figure {
  what: string;
  unit: 'ms' | 'characters' | 'MB';
  loop: number;
  against: number;
  /** The target for `loop / against`, if it has one. */
  atMost: number | undefined;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The median of each side. They take turns, so that whatever else the machine does falls on both. */
export async function compare(
  rounds: number,
  loop: () => Promise<number>,
  against: () => Promise<number>,
): Promise<Pick<Figure, 'unit' | 'loop' | 'against'>> {
  const samples: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    samples[0].push(await loop());
    samples[1].push(await against());
  }
  return { unit: 'ms', loop: median(samples[0]), against: median(samples[1]) };
}

export function median(samples: number[]): number {
  return samples.toSorted((one, other) => one - other)[Math.floor(samples.length / 2)] ?? Number.NaN;
}

export async function inWorld<T>(use: (w: World) => Promise<T>): Promise<T> {
  const w = await World.open();
  try {
    return await use(w);
  } finally {
    await w.close();
  }
}

/** Runs a command line with the world's environment. A failure is the caller's to judge. */
export async function shell(
  w: World,
  command: string,
  cwd: string,
  input = '',
): Promise<{ ok: boolean; stdout: string }> {
  const { failed, stdout } = await execa('bash', ['-c', command], {
    cwd,
    env: w.env,
    extendEnv: false,
    input,
    reject: false,
  });
  return { ok: !failed, stdout };
}

/** Commits the shop project with `files`, packed as in a repository that has been lived in. */
export function packedProject(w: World, files: Files): void {
  w.write({ '.config/git/config': '[gc]\nauto = 0\n' }, w.home);
  w.project(files);
  w.git('gc', '-q');
}

/** Source files, a hundred to a folder. */
export function filler(count: number): Record<string, string> {
  const text = (index: number): string => `export const value${index} = ${index};\n`.repeat(20);
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`lib/part${Math.floor(index / 100)}/file${index}.js`, text(index)]),
  );
}
