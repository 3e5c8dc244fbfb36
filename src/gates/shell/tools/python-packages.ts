import { isAmong, parseArguments, parseLeadingFlags } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { writeInto } from './archives.ts';
import { addPackages, flagsFromVariables } from './installs.ts';
import { judgeTaskName } from './tasks.ts';

const VALUED = [
  '-r -c -d -e -i -f -t -p -G -E -C -w -n --requirement --requirements --constraint --constraints --editable --index-url --extra-index-url',
  '--index --default-index --find-links --target --prefix --root --python --group --only-group --no-group --extra --optional',
  '--package --directory --project --with --without --only --extras --with-requirements --with-editable --from --spec --env-file',
  '--no-binary --only-binary --upgrade-strategy --progress-bar --timeout --retries --cache-dir --config-settings --platform',
  '--python-version --python-platform --resolution --exclude-newer --trusted-host --source --name --file --channel --override',
  '--reinstall-package --upgrade-package --refresh-package --no-install-package --link-mode --prerelease --index-strategy --git',
  '--dest --wheel-dir',
].join(' ');

export const PYTHON_PACKAGE_TOOLS: Tools = {
  pip: (call) => {
    const args = parseArguments([...flagsFromVariables(call), ...call.args], VALUED);
    const [verb, ...names] = args.operands;
    call.moveTo(args.value('--directory --project'));
    if (isAmong('download wheel', verb)) writeInto(call, args.value('-d -w --dest --wheel-dir') ?? '.');
    if (args.has('--help -h --dry-run') || !isAmong('install uninstall sync', verb)) return;
    const isOnMachine = args.has('--user --system --break-system-packages') || call.program.startsWith('/usr/');
    const specs = [...names, ...args.values('-e --editable').filter((spec) => spec.includes('://'))];
    // A name with a slash in it is a folder.
    addPackages(call, verb === 'install' ? specs.filter((spec) => !/^[^:@]*\//.test(spec)) : [], args, isOnMachine);
    for (const folder of args.values('-t --target --prefix --root')) writeInto(call, folder);
  },
  'uv poetry pipenv pdm rye hatch pixi': (call) => {
    const leading = parseLeadingFlags(call.args, VALUED);
    const [verb, ...rest] = leading.operands;
    const args = parseArguments([...flagsFromVariables(call), ...rest], VALUED);
    call.moveTo(leading.value('--directory --project -C'));
    if (verb === 'run') run(call, rest);
    else if (verb === 'pip') call.run(['pip', ...rest]);
    else if (verb === 'tool' && rest[0] === 'run') call.run(['uvx', ...rest.slice(1)]);
    else if (verb === 'venv') call.run(['venv', ...rest]);
    else if (isAmong('add install', verb) && !args.has('--help --dry-run')) addPackages(call, args.operands, args);
    else if (isAmong('sync remove lock update', verb)) writeInto(call, '.');
  },
  uvx: (call) => runTool(call, call.args),
  pipx: (call) => {
    if (call.args[0] === 'run') runTool(call, call.args.slice(1));
  },
  'conda mamba micromamba': (call) => {
    const args = parseArguments(call.args, VALUED);
    const [verb, ...names] = args.operands;
    if (verb === 'run') return run(call, call.args.slice(1));
    const action = verb === 'env' ? names.shift() : verb;
    if (!isAmong('install create update upgrade remove uninstall', action)) return;
    const prefix = args.value('-p --prefix');
    call.moveTo(prefix);
    // An environment file lists what the project already depends on.
    addPackages(call, names, args, !prefix && (names.length > 0 || action === 'remove'));
  },
  'venv virtualenv': (call) => {
    for (const folder of parseArguments(call.args, `${VALUED} --prompt`).operands)
      call.write(folder, { by: 'neutral' });
  },
};

function run(call: Call, given: string[]): void {
  const args = parseLeadingFlags(given, VALUED);
  call.moveTo(args.value('--directory'));
  if (args.has('--with -w')) addPackages(call, args.values('--with -w'), args);
  const [first = ''] = args.operands;
  if (first.includes('://')) call.risk('download');
  judgeTaskName(call, first, args.operands);
  call.run(first.endsWith('.py') ? ['python', ...args.operands] : args.operands);
}

function runTool(call: Call, given: string[]): void {
  const args = parseLeadingFlags(given, VALUED);
  const [spec, ...rest] = args.operands;
  if (spec === undefined) return;
  addPackages(call, [args.value('--from --spec') ?? spec, ...args.values('--with')], args);
  call.run([spec.replace(/[@=[].*/, ''), ...rest]);
}
