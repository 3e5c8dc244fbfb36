import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { digest } from '../core/digest.ts';
import { LoopError } from '../core/errors.ts';
import { oneLine, unique } from '../core/text.ts';
import { readIfPresent } from '../system/files.ts';
import { leadsOutOf, saveFile } from './saving.ts';
import { SKILL_TOOLS, type SkillTool } from './skill-tools.ts';

export interface SkillRequest {
  folder: string;
  /** Unset: the tools whose folder is in the project. */
  tools?: string[] | 'all';
  global: boolean;
  /** The text of skill.md. */
  text: string;
}

export interface SkillFile {
  tool: string;
  path: string;
  /** The last two were left alone: the user's own or edited file, and a path behind a link that leaves the project. */
  outcome: 'created' | 'updated' | 'unchanged' | 'edited' | 'linked';
}

const STAMP = /<!-- loop-cursor skill (\w+) -->\s*$/;
const NAMES = SKILL_TOOLS.map(({ name }) => name).join(', ');

export function installSkill(request: SkillRequest): SkillFile[] {
  const placed = chooseTools(request).map((tool) => {
    if (request.global) return { tool, path: join(homedir(), tool.home) };
    if (!tool.project)
      throw new LoopError('input', `${tool.name} reads skills only from the home folder. Add --global.`);
    return { tool, path: join(request.folder, tool.project) };
  });
  return placed.map(({ tool, path }) => {
    const linked = !request.global && leadsOutOf(request.folder, path);
    return { tool: tool.name, path, outcome: linked ? 'linked' : install(path, render(tool, request.text)) };
  });
}

/** Whether some tool finds the skill, edited or not, in the project or in the home folder. */
export function isSkillInstalled(folder: string): boolean {
  return SKILL_TOOLS.flatMap(({ project, home }) => [
    ...(project ? [join(folder, project)] : []),
    join(homedir(), home),
  ]).some((path) => readIfPresent(path)?.includes('loop-cursor'));
}

function chooseTools({ folder, tools, global }: SkillRequest): SkillTool[] {
  if (tools === 'all') return SKILL_TOOLS.filter(({ project }) => global || project);
  if (tools?.length) return unique(tools.map(toolNamed));
  const found = SKILL_TOOLS.filter(({ project }) => project && existsSync(join(folder, project.replace(/\/.*/, ''))));
  if (found.length > 0) return found;
  throw new LoopError('input', `This project has no tool's folder. Choose with --tool: ${NAMES} or all.`);
}

function toolNamed(name: string): SkillTool {
  const tool = SKILL_TOOLS.find((candidate) => candidate.name === name.toLowerCase());
  if (!tool) throw new LoopError('input', `"${oneLine(name, 40)}" is not a known tool. Choose from ${NAMES} or all.`);
  return tool;
}

/** The file ends with a digest of itself, so that any later version can tell whether it was edited. */
function render({ frontMatter }: SkillTool, text: string): string {
  const head = frontMatter.length > 0 ? `---\n${frontMatter.join('\n')}\n---\n\n` : '';
  const body = `${head}${withUnixLines(text).trim()}\n\n`;
  return `${body}<!-- loop-cursor skill ${stampOf(body)} -->\n`;
}

function install(path: string, content: string): SkillFile['outcome'] {
  const exists = existsSync(path);
  const present = withUnixLines(readIfPresent(path) ?? '');
  if (present === content) return 'unchanged';
  if (exists && STAMP.exec(present)?.[1] !== stampOf(present.replace(STAMP, ''))) return 'edited';
  saveFile(path, content);
  return exists ? 'updated' : 'created';
}

function stampOf(body: string): string {
  return digest(body, 12);
}

/** Git may check the file out with other line endings, which is no edit. */
function withUnixLines(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
