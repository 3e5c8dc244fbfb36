import { hostOf } from '../../hosts.ts';
import type { Arguments } from '../arguments.ts';
import type { Call } from '../call.ts';
import { writeInto } from './archives.ts';

const REGISTRY_FLAGS = '-i -f --registry --index-url --extra-index-url --index --default-index --find-links --source';
/** Package managers take any of their options from a variable too. */
const OPTION_VARIABLE = /^(?:npm_config|yarn(?:_npm)?|pip|uv)_(\w+)$/i;
const OTHER_SOURCE = /:\/\/|(^|@)(git\+|git@|github:|gitlab:|bitbucket:)/;
const LOCAL = /^(\.|\/|[a-z]:[\\/]|file:|link:|workspace:)|@(file|link|workspace):/i;
const ARCHIVE = /\.(whl|tgz|tar\.gz|zip|gem)$/;

/** Notes an install of the packages that are named. With none, it restores what the project already lists. */
export function addPackages(call: Call, specs: string[], args: Arguments, onMachine = false): void {
  const registries = args.values(REGISTRY_FLAGS).filter((url) => url.includes('://'));
  const packages = specs.filter((spec) => OTHER_SOURCE.test(spec) || !(LOCAL.test(spec) || ARCHIVE.test(spec)));
  const isForeign = args.has('--git') || packages.some((spec) => OTHER_SOURCE.test(spec));
  call.install(packages, onMachine ? 'machine' : isForeign ? 'other source' : 'project', registries.map(hostOf));
  if (!onMachine) writeInto(call, '.');
}

/** The variables that the agent has set, as flags: `PIP_INDEX_URL=x` is `--index-url=x`. */
export function flagsFromVariables(call: Call): string[] {
  return [...call.shell.state.variables.keys(), ...Object.keys(call.environment)].flatMap((name) => {
    const option = OPTION_VARIABLE.exec(name)?.[1];
    const value = call.variable(name) ?? '';
    return option && !/^(0|false|no|)$/i.test(value) ? `--${option.toLowerCase().replaceAll('_', '-')}=${value}` : [];
  });
}
