export const fence = (text: string, language = 'bash') => `\`\`\`${language}\n${text}\n\`\`\``;

export const SECTIONS = {
  Goal: 'Add sales tax to the total.',
  Verification: fence('npm test'),
  Termination: '- Success: all checks pass\n- Max iterations: 4\n- No-progress: the same result 3 times in a row',
  Scope: '- Allowed: src/\n- Forbidden: README.md',
  Escalation: 'Stop and ask.',
};

export function specWith(changes: Partial<typeof SECTIONS>) {
  const sections = Object.entries({ ...SECTIONS, ...changes }).map(([name, body]) => `## ${name}\n${body}\n`);
  return ['# Loop: tax\n', ...sections].join('\n');
}

export const SPEC = specWith({});

/** `SPEC`, as understood. */
export const CLEAN = {
  goal: SECTIONS.Goal,
  checks: ['npm test'],
  rubric: [],
  success: 'all checks pass',
  maxCycles: 4,
  noProgress: 3,
  budget: {},
  allowed: { paths: ['src/'], prose: [] },
  forbidden: { paths: ['README.md'], prose: [] },
  escalation: SECTIONS.Escalation,
};
