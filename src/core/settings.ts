import * as z from 'zod';
import { MODES } from './steps.ts';

const AGENTS = ['cursor', 'aider', 'cursor-cli', 'command'] as const;
export type AgentName = (typeof AGENTS)[number];

const text = z.string().trim().min(1);
const list = z.array(text).default([]);
const count = z.int().min(1);
// Past about 24 days a timer overflows and fires at once.
const seconds = z.number().positive().max(1_000_000);
const model = text.regex(/^[^\s,=]+(\s*,\s*[^\s,=]+=[^\s,=]+)*$/, 'expected a model id, then any ",name=value"');
const agent = z.enum(AGENTS);

/** The one description of every setting. Flags, variables, the editor's settings and the JSON schema come from it. */
export const Settings = z.strictObject({
  mode: z.enum(MODES).default('auto').describe('How much Loop asks before the agent acts.'),
  verify: list.describe('Commands that must pass. Empty: the checks found in the project.'),
  setup: list.describe('Commands that make a fresh checkout ready. Empty: what the lockfile implies.'),
  copy: list.describe('Ignored files, such as .env, to copy into each checkout. They reach no commit.'),
  user_request: text.optional().describe('The goal, if none is given.'),

  model: model
    .optional()
    .describe('The model, with any parameters: "ID" or "ID,effort=high". Unset: Auto, else the first that is listed.'),
  design_model: model.optional().describe('The model for the design step.'),
  tests_model: model.optional().describe('The model for the tests step.'),
  implement_model: model.optional().describe('The model for the implement step.'),
  review_model: model.optional().describe('The model for the review step.'),
  model_ladder: z.array(model).default([]).describe('Stronger models to move to, in order, when a run stalls.'),

  agent: agent.default('cursor').describe('The agent that does the steps. Only "cursor" is covered by the gates.'),
  design_agent: agent.optional().describe('The agent for the design step.'),
  tests_agent: agent.optional().describe('The agent for the tests step.'),
  implement_agent: agent.optional().describe('The agent for the implement step.'),
  review_agent: agent.optional().describe('The agent for the review step.'),
  agent_command: text
    .optional()
    .describe('What the "command" agent runs. The prompt is on its standard input and in the file $LOOP_PROMPT_FILE.'),

  max_cycles: count.default(5).describe('Passes through implement, checks and review before the run is blocked.'),
  max_part1_rounds: count.default(5).describe('Design calls in one run.'),
  convergence_rounds: count
    .default(2)
    .describe('Clean rounds that complete a run: the first in the worktree, the others on a clean checkout.'),
  route_repeat_max: count.default(3).describe('Times that the same failures may take the same route.'),
  max_idle_cycles: count.default(2).describe('Cycles that may change neither the code nor the failures.'),

  max_calls: count.default(200).describe('Agent calls in one run.'),
  max_hours: z.number().positive().max(500).default(12).describe('Working hours in one run. Waits do not count.'),
  max_tokens: count.optional().describe('Tokens in one run. Unset: no limit.'),
  max_dollars: z.number().positive().optional().describe('Charged dollars in one run. Unset: no limit.'),
  max_wait: z
    .number()
    .min(0)
    .max(1_000_000)
    .default(28_800)
    .describe('Seconds to wait out a rate or usage limit before the run pauses.'),

  check_timeout_seconds: seconds.default(900).describe('Time limit of one check or setup command.'),
  stall_timeout_seconds: seconds.default(600).describe('Silence after which an agent is restarted.'),
  command_timeout_seconds: seconds.default(1800).describe('Time limit of one command that the agent runs.'),
  gate_timeout_seconds: seconds.default(1800).describe('How long a question waits for your answer.'),

  allow: list.describe('Commands that pass without a question, such as "docker compose *". Never lifts a denial.'),
  deny: list.describe('Commands that are always denied, such as "terraform *".'),
  mcp: z.boolean().default(false).describe("Start the MCP servers in the project's .cursor/mcp.json."),
  sandbox: z
    .enum(['auto', 'on', 'off'])
    .default('auto')
    .describe('The SDK\'s sandbox. "auto": on in safe mode, where the platform has one.'),

  rate_limit_phrases: list.describe('More phrases that mark an error as a rate limit.'),
  usage_limit_phrases: list.describe('More phrases that mark an error as exhausted usage.'),
  keep_days: count.default(14).describe('Days to keep the worktree of a run that has ended. Its branch stays.'),
  node_path: text.optional().describe("The Node.js that runs the SDK. Unset: Loop's own, else one from PATH."),
  sdk_version: text.optional().describe('The SDK version that you expect. Doctor notes a difference.'),
});
export type Settings = z.infer<typeof Settings>;
export type SettingKey = keyof Settings;
