import { complain, printJson } from './output.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'];
const MESSAGE = 'Stopped before the work began.';
const STOPPED_EXIT_CODE = 130;

/** Until there is a run to stop, Ctrl+C ends the command as any error does. */
export function beginStartUp(): void {
  for (const signal of SIGNALS) process.on(signal, quit);
}

export function endStartUp(): void {
  for (const signal of SIGNALS) process.off(signal, quit);
}

function quit(): void {
  complain(MESSAGE);
  if (process.argv.includes('--json')) printJson({ error: MESSAGE });
  process.exit(STOPPED_EXIT_CODE);
}
