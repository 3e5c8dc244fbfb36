/** The steps that an agent does. Each is one fresh call. */
export const AGENT_STEPS = ['design', 'tests', 'implement', 'review'] as const;
export type AgentStep = (typeof AGENT_STEPS)[number];

/** Every state that a run can be saved in and resumed from. */
export const STEPS = [
  'prepare',
  'design',
  'approvePlan',
  'equip',
  'tests',
  'prove',
  'implement',
  'check',
  'review',
  'route',
  'revert',
  'verify',
  'approveResult',
  'handOver',
] as const;
export type Step = (typeof STEPS)[number];

/** What the user sees. One agent call passes through several phases. */
export const PHASES = [
  'requirements',
  'direction',
  'solution',
  'plan',
  'test plan',
  'write tests',
  'implement',
  'run tests',
  'review',
  'audit',
  'verify',
] as const;
export type Phase = (typeof PHASES)[number];

export const MODES = ['safe', 'interactive', 'auto', 'unsafe'] as const;
export type Mode = (typeof MODES)[number];

export const GATES = ['G1', 'G2', 'G3', 'G4', 'G5', 'G6', 'G7'] as const;
export type Gate = (typeof GATES)[number];
