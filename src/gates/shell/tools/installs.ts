import { hostOf } from '../../hosts.ts';
import type { Arguments } from '../arguments.ts';
import type { Call } from '../call.ts';
import { writeInto } from './archives.ts';

const USUAL_REGISTRIES =
  /(^|\.)(npmjs\.(org|com)|yarnpkg\.com|pypi\.org|crates\.io|rubygems\.org|nuget\.org|packagist\.org)$/;
const SOURCE_FLAGS = '--registry --index-url --extra-index-url --index --default-index --find-links --git --source';
const OTHER_SOURCE = /:\/\/|(^|@)(git\+|git@|github:|gitlab:|bitbucket:)/;
const LOCAL = /^(\.|\/|[a-z]:[\\/]|file:|link:|workspace:)|@(file|link|workspace):/i;
const ARCHIVE = /\.(whl|tgz|tar\.gz|zip|gem)$/;

/** Notes an install of the packages that are named. With none, it restores what the project already lists. */
export function addPackages(call: Call, specs: string[], args: Arguments, onMachine = false): void {
  const sources = args
    .values(`${SOURCE_FLAGS} -i`)
    .filter((url) => url.includes('://') && !USUAL_REGISTRIES.test(hostOf(url)));
  const packages = specs.filter((spec) => OTHER_SOURCE.test(spec) || !(LOCAL.test(spec) || ARCHIVE.test(spec)));
  const isForeign = sources.length > 0 || packages.some((spec) => OTHER_SOURCE.test(spec));
  call.install(packages, onMachine ? 'machine' : isForeign ? 'other source' : 'project');
  if (!onMachine) writeInto(call, '.');
}
