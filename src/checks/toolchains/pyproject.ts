import { join } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { readIfPresent } from '../../system/files.ts';

// A dependency group may hold tables that include other groups.
const Requirements = z.array(z.union([z.string(), z.object({ 'include-group': z.string() })])).catch([]);
const Groups = z.record(z.string(), Requirements).catch({});
const Table = z.record(z.string(), z.unknown()).catch({});

const Pyproject = z.object({
  'build-system': z.object({ requires: z.array(z.string()).catch([]) }).optional(),
  project: z.object({ dependencies: z.array(z.string()).catch([]), 'optional-dependencies': Groups }).optional(),
  'dependency-groups': Groups,
  tool: z
    .object({
      uv: z.object({ workspace: Table.optional(), 'dev-dependencies': z.array(z.string()).catch([]) }).optional(),
      pdm: z.object({ 'dev-dependencies': Groups }).optional(),
      poetry: z
        .object({
          'package-mode': z.boolean().optional(),
          dependencies: Table,
          'dev-dependencies': Table,
          group: z.record(z.string(), z.object({ dependencies: Table })).catch({}),
        })
        .optional(),
    })
    .catch({}),
});
export type Pyproject = z.infer<typeof Pyproject>;

/** Empty if the file is absent or broken: the installer and the test runner say what is wrong with it. */
export function readPyproject(folder: string): Pyproject {
  const empty = Pyproject.parse({});
  try {
    return Pyproject.catch(empty).parse(parse(readIfPresent(join(folder, 'pyproject.toml')) ?? ''));
  } catch (error) {
    if (error instanceof TomlError) return empty;
    throw error;
  }
}

export const FOR_TESTS = /^(tests?|testing|dev|develop|development)$/;

/** The extras or groups that tests need: those named so, else those that bring pytest. */
export function testGroups(groups: z.infer<typeof Groups> = {}): string[] {
  const named = Object.keys(groups).filter((name) => FOR_TESTS.test(name));
  const withPytest = Object.keys(groups).filter((name) => groups[name]?.some((item) => nameOf(item) === 'pytest'));
  return named.length > 0 ? named : withPytest.slice(0, 1);
}

/** What the groups for tests list, in each tool's way, as pip takes it. */
export function developmentRequirements({ tool, 'dependency-groups': groups }: Pyproject): string[] {
  const poetryGroups = Object.entries(tool.poetry?.group ?? {}).filter(([name]) => FOR_TESTS.test(name));
  return [
    ...requirementsOf(groups),
    ...requirementsOf(tool.pdm?.['dev-dependencies']),
    ...(tool.uv?.['dev-dependencies'] ?? []),
    // Poetry's version ranges are not pip's, so only the names carry over.
    ...Object.keys(tool.poetry?.['dev-dependencies'] ?? {}),
    ...poetryGroups.flatMap(([, group]) => Object.keys(group.dependencies)),
  ];
}

export function requirementsOf(groups: z.infer<typeof Groups> = {}): string[] {
  const reached = new Set(testGroups(groups));
  const requirements: string[] = [];
  for (const name of reached) {
    for (const item of groups[name] ?? []) {
      if (typeof item === 'string') requirements.push(item);
      else reached.add(item['include-group']);
    }
  }
  return requirements;
}

/** The package that a requirement names. */
export function nameOf(requirement: unknown): string | undefined {
  return typeof requirement === 'string' ? /^[\w.-]+/.exec(requirement.trim())?.[0].toLowerCase() : undefined;
}
