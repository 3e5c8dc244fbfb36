/** Where one tool looks for the skill, and the front matter that it needs. */
export interface SkillTool {
  name: string;
  /** From the project's folder. Its first segment shows that the project uses the tool. Unset: global only. */
  project?: string;
  /** From the home folder. */
  home: string;
  frontMatter: string[];
}

const SKILL = 'skills/loop/SKILL.md';
const ABOUT = [
  'name: loop',
  'description: Write a LOOP_SPEC.md with the user and work until its checks pass. Use when asked for a loop, a loop spec, or to iterate until something passes.',
];

export const SKILL_TOOLS: SkillTool[] = [
  { name: 'cursor', project: '.cursor/commands/loop.md', home: '.cursor/commands/loop.md', frontMatter: [] },
  {
    name: 'kiro',
    project: '.kiro/steering/loop.md',
    home: '.kiro/steering/loop.md',
    frontMatter: ['inclusion: auto', ...ABOUT],
  },
  {
    name: 'trae',
    project: '.trae/rules/loop.md',
    home: `.trae/${SKILL}`,
    frontMatter: ['alwaysApply: false', ...ABOUT],
  },
  skillFolder('claude', '.claude'),
  skillFolder('codex', '.agents'),
  skillFolder('windsurf', '.windsurf', '.codeium/windsurf'),
  skillFolder('opencode', '.opencode', '.config/opencode'),
  skillFolder('rovodev', '.rovodev'),
  skillFolder('qoder', '.qoder'),
  skillFolder('pi', '.pi', '.pi/agent'),
  { name: 'antigravity', home: `.gemini/antigravity/${SKILL}`, frontMatter: ABOUT },
];

function skillFolder(name: string, project: string, home = project): SkillTool {
  return { name, project: `${project}/${SKILL}`, home: `${home}/${SKILL}`, frontMatter: ABOUT };
}
