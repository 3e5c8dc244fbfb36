import { LoopError } from '../../core/errors.ts';
import { programsOnPath } from '../../system/environment.ts';
import { quote } from '../../system/shell.ts';
import { parseModel } from '../model-setting.ts';
import type { Call } from '../port.ts';

/** The command line that runs a program from PATH. */
export function commandLine(program: string, args: string[], howToInstall: string): string {
  const [path] = programsOnPath(program);
  if (!path) throw new LoopError('input', `There is no ${program} on PATH. ${howToInstall}`);
  return [path, ...args].map(quote).join(' ');
}

/** The flags for a call's model. `flags` names the flag for each parameter that the agent has one for. */
export function modelFlags(call: Call, flags: Map<string, string> = new Map()): string[] {
  if (call.model === undefined) return [];
  const { id, params } = parseModel(call.model);
  const given = params.flatMap((param) => {
    const flag = flags.get(param.id);
    if (!flag) call.onActivity({ kind: 'warning', text: `This agent is not given the model parameter "${param.id}".` });
    return flag ? [`${flag}=${param.value}`] : [];
  });
  return [`--model=${id}`, ...given];
}
