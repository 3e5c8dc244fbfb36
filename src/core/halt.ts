import * as z from 'zod';

export type Status = 'running' | 'waiting' | 'paused' | 'complete' | 'blocked' | 'stopped' | 'failed';

/** Every way for a run to end, with its status, its exit code and what the user can do about it. */
export const ENDINGS = {
  complete: { status: 'complete', exit: 0, next: 'Review the diff, then apply, merge, continue or discard it.' },
  cycles: { status: 'blocked', exit: 1, next: 'Resume with a higher --max-cycles, or continue with feedback.' },
  designs: { status: 'blocked', exit: 1, next: 'Resume with a higher --max-part1-rounds, or continue with feedback.' },
  stalled: { status: 'blocked', exit: 1, next: 'Continue with feedback, or resume with a stronger --model.' },
  'gave-up': { status: 'blocked', exit: 1, next: 'Supply what the agent lacked, then continue with feedback.' },
  'cannot-run': { status: 'blocked', exit: 1, next: 'Resume with working --setup, --copy or --verify settings.' },
  budget: { status: 'blocked', exit: 1, next: 'Resume with a higher budget.' },
  unreadable: { status: 'failed', exit: 1, next: 'Resume to try the step again, perhaps with another --model.' },
  'agent-failed': { status: 'failed', exit: 1, next: 'Run doctor, then resume.' },
  error: { status: 'failed', exit: 1, next: 'Remove the cause, then resume.' },
  auth: { status: 'failed', exit: 3, next: 'Set a working API key or sign in, then resume.' },
  'max-wait': { status: 'paused', exit: 4, next: 'Resume when the limit has lifted, or with another --model.' },
  'plan-only': { status: 'paused', exit: 0, next: 'Resume to carry out the plan.' },
  'wind-down': { status: 'paused', exit: 75, next: 'Resume to go on.' },
  unanswered: { status: 'paused', exit: 75, next: 'Resume to be asked again.' },
  'disk-full': { status: 'paused', exit: 75, next: 'Free some space, then resume.' },
  rewound: { status: 'paused', exit: 75, next: 'Resume to go on from here.' },
  interrupted: { status: 'paused', exit: 75, next: 'Resume to go on. No finished step is repeated.' },
  stopped: { status: 'stopped', exit: 130, next: 'Resume to go on, or discard the run.' },
} as const satisfies Record<string, { status: Status; exit: number; next: string }>;
export type Cause = keyof typeof ENDINGS;

export const Ending = z.object({ cause: z.enum(Object.keys(ENDINGS) as Cause[]), reason: z.string() });
export type Ending = z.infer<typeof Ending>;

/** Thrown by a step to end the run. A resume takes that step up again. */
export class Halt extends Error {
  readonly ending: Ending;

  constructor(cause: Cause, reason: string) {
    super(reason);
    this.ending = { cause, reason };
  }
}
