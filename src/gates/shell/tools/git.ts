import { basename, dirname, join } from 'node:path';
import { holdsCredentials } from '../../credentials.ts';
import { type Arguments, isAmong, parseArguments, parseLeadingFlags } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import type { Risk } from '../effects.ts';
import { matchesPhrase, type RiskTable } from '../phrases.ts';
import { startsUnknown, unknown } from '../unknown.ts';
import { writeInto } from './archives.ts';
import { writePatched } from './files.ts';

const VALUED =
  '-m -F -b -B -c -C -s -e -f --message --file --source --exclude --depth --branch --format --sort --points-at';
const LISTS = '-l --list --contains --no-contains --merged --no-merged --points-at --show-current -a -r --verify';
const CHANGES_FILES =
  'add am apply checkout cherry-pick clean commit gc init merge mv prune pull rebase reset restore revert rm switch update-index';
const LISTED_FILES = `./${unknown()}`;
const WHOLE_TREE = /^(\.\/?\*?|\*|:\/\.?|:\(top\)|\.\.[./]*)$/;

/** Risks to a repository that is not a scratch one, by phrase. */
const PHRASES: [Risk, ...string[]][] = [
  ['stash', 'stash !list !show !create'],
  [
    'gitConfig',
    'remote add|remove|rm|rename|set-*|prune',
    'lfs install|uninstall',
    'maintenance start|register',
    'sparse-checkout set|init|add|disable',
  ],
  [
    'refs',
    'worktree add|remove|move|prune|lock|unlock|repair',
    'update-ref',
    'replace !-l',
    'symbolic-ref * *',
    'notes add|remove|edit|append',
    'bisect start|run',
    'fetch * *:* !*://*',
    'fetch --prune-tags',
  ],
  [
    'history',
    'rebase !--abort !--continue !--skip !--quit',
    'filter-branch|filter-repo|prune|pull',
    'commit --amend',
    'reflog expire|delete',
    'gc --prune|--aggressive',
    'lfs migrate|prune !info',
  ],
  [
    'discard',
    'reset --hard|--merge',
    'checkout-index -f|--force',
    'read-tree --reset',
    'submodule deinit',
    'update-index --assume-unchanged|--skip-worktree',
  ],
];

export const GIT_RISKS: RiskTable = {
  history: [['bfg git-filter-repo']],
  gitConfig: [
    ['pre-commit prek lefthook overcommit', 'install|uninstall', '--install'],
    // A bare `husky` or `simple-git-hooks` is switched off by the agent's environment.
    ['husky', 'install|init'],
  ],
};

export const GIT_TOOLS: Tools = {
  git: (call) => {
    const global = parseLeadingFlags(call.args, '-C -c --git-dir --work-tree --namespace');
    for (const folder of global.values('-C')) call.moveTo(folder);
    call.moveTo(global.value('--git-dir') ?? call.variable('GIT_DIR'));
    call.moveTo(global.value('--work-tree'));
    const words = withoutAlias(global.operands, global.values('-c'));
    const [verb = '', ...rest] = words;
    const args = parseArguments(rest, isAmong('config commit tag', verb) ? VALUED : VALUED.replace(' -f ', ' '));
    call.alsoSpelled(['git', ...words]);
    if (args.has('--help --dry-run') || (args.has('-n') && isAmong('clean push rm prune', verb))) return;

    judgeAnywhere(call, verb, args, words);
    if (verb === 'config' && args.has('--global --system')) return judgeGlobalConfig(call, args);
    const repository = repositoryOf(call);
    if (repository === 'scratch') return;
    const risks = PHRASES.filter(([, ...phrases]) => phrases.some((phrase) => matchesPhrase(phrase, words))).map(
      ([risk]) => risk,
    );
    const risk = risks[0] ?? riskOf(call, verb, args, rest);
    if (risk) call.risk(risk);
    if (repository === 'other' && (risk || isAmong(CHANGES_FILES, verb))) writeInto(call, '.');
  },
};

function withoutAlias([verb = '', ...rest]: string[], settings: string[]): string[] {
  const alias = settings.find((setting) => setting.startsWith(`alias.${verb}=`));
  return [...(alias ? alias.slice(alias.indexOf('=') + 1).split(' ') : [verb]), ...rest];
}

function judgeAnywhere(call: Call, verb: string, args: Arguments, words: string[]): void {
  const { operands } = args;
  const pushes = ['push|send-email|send-pack', 'subtree|lfs push', 'svn dcommit', 'flow * publish|finish'];
  if (pushes.some((phrase) => matchesPhrase(phrase, words))) call.risk('publish');
  if (verb.startsWith('credential') && isAmong('fill get', operands[0])) call.risk('credentials');
  if (verb === 'submodule' && operands[0] === 'add') call.install(operands.slice(1, 2), 'other source');
  if (verb === 'submodule' && operands[0] === 'foreach')
    call.script(
      words
        .slice(2)
        .filter((word) => word !== '--recursive')
        .join(' '),
    );
  if (verb === 'clone' || verb === 'init') {
    const folder = verb === 'init' ? (operands[0] ?? '.') : (operands[1] ?? basename(operands[0] ?? '', '.git'));
    call.write(folder, { by: 'neutral' });
    call.shell.made.set(join(call.resolve(folder), '.git'), undefined);
  }
  if (verb === 'diff' && args.has('--no-index')) for (const path of operands) call.read(path);
  if (verb === 'apply' && !args.has('--check --stat --numstat')) writePatched(call);
  if (verb === 'add' && args.has('-f --force')) addIgnored(call, operands.length > 0 ? operands : ['.']);
  if (verb === 'mv') call.run(['mv', ...operands]);
  if (verb === 'rm' && !args.has('--cached')) for (const path of operands) call.delete(path, { deep: args.has('-r') });
  if (isAmong('ls-files diff grep status', verb)) call.output = [LISTED_FILES];
  if (args.has('--show-toplevel'))
    call.output = [call.shell.places.of(call.cwd) === 'worktree' ? call.shell.places.worktree : call.cwd];
  if (args.has('--git-dir --git-common-dir --git-path')) call.output = [join(call.shell.places.worktree, '.git')];
}

function riskOf(call: Call, verb: string, args: Arguments, rest: string[]): Risk | undefined {
  const { operands } = args;
  const isOwn = (name: string): boolean => name === 'HEAD' || name === '@' || name === call.shell.branch;
  const isPath = (word: string): boolean =>
    call.shell.exists(call.resolve(word)) || /(?<!\d)\.[a-z]$|\.[a-z]\w+$|\/$|\*|^\.|file$/i.test(word);
  const reverts = (paths: string[]): Risk | undefined => {
    const isWhole = (path: string): boolean =>
      WHOLE_TREE.test(path) || path === LISTED_FILES || call.resolve(path) === call.shell.places.worktree;
    if (paths.some(isWhole)) return 'discard';
    for (const path of paths) call.write(path, { deep: true, by: 'neutral' });
    return undefined;
  };
  switch (verb) {
    case 'config':
      if (args.has('-f --file') && writesConfig(args)) call.write(args.value('-f --file') ?? '');
      return writesConfig(args) && !args.has('-f --file') ? 'gitConfig' : undefined;
    case 'branch':
      return rest.some((arg) => /^-[dDmMcCu]|^--(delete|move|(un)?set-upstream)/.test(arg)) ||
        (operands.length > 0 && !args.has(LISTS))
        ? 'refs'
        : undefined;
    case 'tag':
      return operands.length > 0 && !args.has(`-n -v ${LISTS.replace(' -a ', ' ')}`) ? 'refs' : undefined;
    case 'switch':
      return operands.length > 0 && operands.every(isOwn) && !args.has('-c -C -d --detach') ? undefined : 'refs';
    case 'checkout': {
      const [first = 'HEAD'] = operands;
      const namesPaths =
        (rest.includes('--') && rest.at(-1) !== '--') || operands.length > 1 || isPath(first) || startsUnknown(first);
      if (args.has('-b -B --orphan --detach -t --track') || (!namesPaths && !isOwn(first))) return 'refs';
      return !namesPaths && args.has('-f --force') ? 'discard' : reverts(operands);
    }
    case 'restore':
      return args.has('--staged -S') && !args.has('--worktree -W') ? undefined : reverts(operands);
    case 'reset': {
      const [target = 'HEAD'] = operands;
      const isCommit =
        args.has('--soft --mixed --keep') || /[~^@]|^[\da-f]{7,40}$|^(origin\/|main$|master$|ORIG_HEAD)/.test(target);
      return operands.length === 1 && !rest.includes('--') && !isOwn(target) && isCommit ? 'history' : undefined;
    }
    case 'clean':
      return operands.length === 0 ? 'discard' : reverts(operands);
    default:
      return undefined;
  }
}

/** Only ignore rules keep credentials and Loop's own files out of the agent's commits. */
function addIgnored(call: Call, paths: string[]): void {
  if (paths.some(holdsCredentials)) call.risk('credentials');
  for (const path of paths) call.write(path, { deep: true, by: 'neutral' });
}

/** A test may have given git a home folder of its own. */
function judgeGlobalConfig(call: Call, args: Arguments): void {
  const home = call.variable('GIT_CONFIG_GLOBAL') ?? call.variable('HOME');
  const isScratch = home && args.has('--global') && call.shell.places.of(call.resolve(home)) === 'temp';
  if (writesConfig(args) && !isScratch) call.risk('gitConfig');
}

function writesConfig(args: Arguments): boolean {
  const [first] = args.operands;
  if (args.has('--get --get-all --get-regexp --get-urlmatch --list -l') || isAmong('get list', first)) return false;
  return args.operands.length > 1 || first === 'edit' || args.has('--unset --unset-all --remove-section --edit -e');
}

/** A scratch repository is one in the temp folder, or one of its own inside the worktree. */
function repositoryOf({ shell, cwd }: Call): 'own' | 'scratch' | 'other' {
  const place = startsUnknown(cwd) ? 'worktree' : shell.places.of(cwd);
  if (place !== 'worktree') return place === 'temp' ? 'scratch' : 'other';
  for (let folder = cwd; folder.length > shell.places.worktree.length; folder = dirname(folder)) {
    if (shell.exists(join(folder, '.git'))) return 'scratch';
  }
  return 'own';
}
