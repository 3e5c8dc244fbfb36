import type { CursorAgent } from '../agents/cursor/agent.ts';
import { withAgents } from './agents.ts';
import type { Host } from './host.ts';
import { settingsFor } from './project.ts';

export type Account = Pick<CursorAgent, 'models' | 'whoami' | 'login' | 'logout'>;

/** Asks something of the user's Cursor account. The answer may outdate the last check of it, so that is forgotten. */
export function withAccount<T>(host: Host, use: (account: Account) => Promise<T>): Promise<T> {
  return withAgents(host.key, settingsFor(host).settings, (agents) =>
    use(agents.cursor).finally(() => agents.forgetPass()),
  );
}
