import { dirname, join } from 'node:path';
import { type Arguments, isAmong, parseArguments, parseLeadingFlags } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { DOWNLOADED } from '../unknown.ts';
import { judgeInlineCode } from './inline-code.ts';
import { addPackages, flagsFromVariables } from './installs.ts';
import { judgeTaskName } from './tasks.ts';

const VALUED =
  '--prefix --cwd --dir -C --filter -F --workspace --registry --tag --omit --include --loglevel --cache --location --reporter --package --network-timeout --cache-folder --store-dir --before --userconfig --mode --install-strategy --network-concurrency';
const INSTALLS = 'install i in add ci update up upgrade';
const REMOVES = 'uninstall remove rm un';

export const NODE_PACKAGE_TOOLS: Tools = {
  'npm pnpm yarn bun cnpm': manage,
  'npx bunx pnpx': (call) => execute(call, call.args, call.name === 'pnpx'),
  deno: (call) => {
    const args = parseArguments(call.args);
    const [verb, ...rest] = args.operands;
    if (isAmong('add install', verb)) addPackages(call, rest, args, args.has('-g --global'));
    if (verb === 'eval') judgeInlineCode(call, rest.join(' '));
    if (verb === 'task') judgeTaskName(call, rest[0] ?? '', rest);
    if (verb === 'run' && (rest[0]?.includes('://') || (rest[0] === '-' && call.input.includes(DOWNLOADED))))
      call.risk('download');
  },
};

function manage(call: Call): void {
  const valued = call.name === 'npm' ? `${VALUED} -w` : VALUED;
  const leading = parseLeadingFlags(call.args, `${valued} -e`);
  const [verb = 'install', ...rest] = leading.operands;
  const args = parseArguments([...flagsFromVariables(call), ...call.args], valued);
  const names = parseArguments(rest, valued).operands;
  const isGlobal = args.has('-g --global') || args.value('--location') === 'global';
  call.moveTo(args.value('--prefix --cwd --dir -C'));

  if (leading.has('-e')) judgeInlineCode(call, leading.value('-e') ?? '');
  else if (args.has('--help --dry-run') || leading.has('-v --version')) return;
  else if (verb === 'workspace') call.run([call.name, ...rest.slice(1)]);
  else if (verb === 'workspaces' && rest[0] === 'foreach')
    call.run([call.name, ...parseLeadingFlags(rest.slice(1)).operands]);
  else if (verb === 'global') call.run([call.name, ...rest, '-g']);
  else if (isAmong(INSTALLS, verb)) add(call, names, args, isGlobal);
  else if (isAmong(REMOVES, verb)) addPackages(call, [], args, isGlobal);
  else if (isAmong('exec x dlx', verb)) execute(call, rest, verb === 'dlx');
  else if (isAmong('create init', verb) && names[0]) addPackages(call, [`create-${names[0]}`], args);
  else if (isAmong('root prefix bin', verb) && !isGlobal)
    call.output = [join(call.cwd, verb === 'prefix' ? '' : 'node_modules')];
  else if (verb === 'version') judgeVersion(call, names, args);
  else if (isAmong('run run-script', verb) && call.name === 'npm') judgeTaskName(call, names[0] ?? '', rest);
  else if (call.name !== 'npm' && !isAmong('test start list ls why info view pack config link npm cache patch', verb)) {
    // These run a script of that name, or else a program.
    const words = verb === 'run' ? parseLeadingFlags(rest, valued).operands : leading.operands;
    judgeTaskName(call, words[0] ?? '', rest);
    if (words.length > 1 || words[0]?.includes('-')) call.run(words);
  }
}

function add(call: Call, names: string[], args: Arguments, isGlobal: boolean): void {
  // `user/repository` is short for a repository on GitHub.
  const specs = names.map((name) =>
    /^\w[\w.-]*\/[\w.-]+(#.*)?$/.test(name) && !call.shell.exists(call.resolve(name)) ? `github:${name}` : name,
  );
  addPackages(call, specs, args, isGlobal);
}

function judgeVersion(call: Call, names: string[], args: Arguments): void {
  const tags = !args.has('--no-git-tag-version') && args.value('--git-tag-version') !== 'false';
  if (tags && (names.length > 0 || args.has('--patch --minor --major --new-version'))) call.risk('refs');
}

/** `npx` runs a program of the project's, or else downloads the package of that name. */
function execute(call: Call, given: string[], alwaysDownloads: boolean): void {
  const args = parseLeadingFlags(given, `${VALUED} -p -c -w --call`);
  const [spec, ...rest] = args.operands;
  for (const line of args.values('-c --call')) call.script(line);
  if (spec === undefined) return;
  const name = spec.replace(/(?<=.)@.*/, '');
  const mayDownload = !args.has('--no --no-install --offline') && !isAmong('pnpm yarn', call.name);
  const downloads =
    alwaysDownloads ||
    (mayDownload && (name !== spec || args.has('-y --yes') ? !isInstalled(call, spec) : isMissing(call, name)));
  const packages = args.has('-p --package') ? args.values('-p --package') : downloads ? [spec] : [];
  if (packages.length > 0) addPackages(call, packages, args);
  call.run([
    name.replace(/^@([^/]+)\/cli$/, '$1').replace(/^@[^/]+\/|(?<!^del)-(cli|tools)$/g, ''),
    ...(rest[0] === '--' ? rest.slice(1) : rest),
  ]);
}

/** A folder that is not on disk says nothing, but no project depends on its own starter kit. */
function isMissing(call: Call, name: string): boolean {
  return call.shell.exists(call.shell.places.worktree) ? !isInstalled(call, name) : /(^|\/)create-/.test(name);
}

function isInstalled({ shell, cwd }: Call, name: string): boolean {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (['.bin', ''].some((below) => shell.exists(join(folder, 'node_modules', below, name)))) return true;
  }
  return false;
}
