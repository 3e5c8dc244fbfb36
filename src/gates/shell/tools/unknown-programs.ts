import { isLoopback } from '../../hosts.ts';
import { isAmong, parseArguments } from '../arguments.ts';
import type { Call } from '../call.ts';
import { DOWNLOADED, hasUnknown } from '../unknown.ts';

const OUTPUT_FLAG =
  /^(-o|--?(out|output|dest|destination|target|install|build)(-?(dir|directory|file|path|folder))?|--prefix|--root)$/i;
/** A program may use a key without showing it. */
const KEY_FLAG = /^(-i|--?[\w-]*(config|identity|key|cert|credentials)(-?file)?)$/i;
/** A formatter only reads these. */
const SETTINGS_FLAG = /^--(config|ignore|plugin|settings|rcfile|style)/;
const REWRITES = '--write --fix --in-place --apply';
const FORMATTERS = 'black isort rustfmt autopep8 yapf';
const REWRITING_SHORT_FLAGS = 'prettier:-w gofmt:-w goimports:-w gofumpt:-w shfmt:-w clang-format:-i json:-I';
const DESTROYS = /^(destroy|delete|drop|purge|wipe|teardown|terminate|nuke|remove|rm)$/;
const CLOUD_CMDLET = /^(remove|new|set|stop|restart|update|publish)-(az|ec2|s3|rds|iam|gc[es]|ad[ugc]|vm|dba|sql)/;
/** Cmdlets that change something, by nouns that only the machine has. */
const SYSTEM_CMDLET =
  /^(add|disable|enable|import|install|new|register|remove|rename|reset|restart|set|start|stop|uninstall|unregister)-(appx|bitlocker|certificate|computer|dnsclient|iis|local(user|group)|mppreference|net(adapter|firewall|ip|route)|odbc|pfx|printer|psrepository|scheduledtask|selfsignedcert|service$|smb|timezone|web(site|app|binding)|windows)/;
const FORCED = '--force --yes -y --auto-approve --confirm --all --prod --production';
/** Their operands name tests or patterns, whatever those are called. */
const TAKES_ANY_WORDS = /test|jest|mocha|spec|lint|^(ava|tap|man|tldr|mypy)$/;

/** A program that no table has: judged by the verbs, addresses and paths that it is given. */
export function judgeUnknownProgram(call: Call): void {
  if (call.program.startsWith(DOWNLOADED) || (hasUnknown(call.name) && call.input.includes(DOWNLOADED)))
    return call.risk('download');
  // `$SUDO rm …` or `$PYTHON -m pip …`: the rest may say what it is.
  if (hasUnknown(call.name)) return call.run(call.args[0] === '-m' ? call.args.slice(1) : call.args);
  if (CLOUD_CMDLET.test(call.name)) call.risk('infrastructure');
  if (SYSTEM_CMDLET.test(call.name)) call.risk('system');
  if (call.args.some((arg) => /^https?:\/\//.test(arg))) call.output = [DOWNLOADED];
  judgeByArguments(call);
  if (TAKES_ANY_WORDS.test(call.name)) return;

  const args = parseArguments(call.args);
  const verbs = args.operands.slice(0, 2);
  const isProjectScript = call.program.includes('/') || isProjectModule(call);
  if (!isProjectScript && verbs.some((verb) => /^(publish|deploy)$/.test(verb))) call.risk('publish');
  if (!verbs.some((verb) => DESTROYS.test(verb))) return;
  const isRemote = call.args.some(
    (arg) => (arg.includes('://') && !isLoopback(arg)) || /(^|[-=_])prod(uction)?\b/.test(arg),
  );
  if (isRemote || (!isProjectScript && args.has(FORCED))) call.risk('infrastructure');
  for (const path of args.operands) if (/^(\/|\.\.\/)/.test(path)) call.delete(path, { by: 'program' });
}

/** What `python -m` runs may be the very program that the agent is working on. */
function isProjectModule(call: Call): boolean {
  const [name = ''] = call.name.split('.');
  const files = [`${name}.py`, `${name}/__init__.py`, `${name}/__main__.py`];
  return files.some((file) => [file, `src/${file}`].some((path) => call.shell.exists(call.resolve(path))));
}

/** Takes a path after a flag such as `--output` as written, and any other as read. */
export function judgeByArguments(call: Call): void {
  const { args, name } = call;
  const rewrites = args.some((arg) => isAmong(REWRITES, arg) || isAmong(REWRITING_SHORT_FLAGS, `${name}:${arg}`));
  const formats = isAmong(FORMATTERS, name) && !args.some((arg) => isAmong('--check --diff --check-only', arg));
  args.forEach((arg, index) => {
    const [, flag = args[index - 1] ?? '', value = arg] = /^(-[\w-]+)=(.*)$/.exec(arg) ?? [];
    // Only a path that leaves the folder can reach anything that is guarded against an unknown program.
    const leaves =
      /^(\/|[a-z]:[\\/])|\.\.[\\/]|^\.\.$|\.cursor[\\/]/i.test(value) || call.shell.places.of(call.cwd) !== 'worktree';
    if (!leaves || value.startsWith('-') || value.includes('://') || value.includes('\n')) return;
    if (OUTPUT_FLAG.test(flag) || ((rewrites || formats) && !SETTINGS_FLAG.test(flag)))
      call.write(value, { by: 'program' });
    else if (!KEY_FLAG.test(flag)) call.read(value);
  });
}
