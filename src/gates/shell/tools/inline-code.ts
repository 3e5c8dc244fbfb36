import { homedir } from 'node:os';
import { isSecretVariable } from '../../credentials.ts';
import { isMadeUp } from '../../hosts.ts';
import type { Call } from '../call.ts';
import { DOWNLOADED, ENVIRONMENT } from '../unknown.ts';
import { destroysDataInCode } from './databases.ts';
import { request } from './network.ts';

const STRING = String.raw`[rf]?(?:'[^'\n]{0,400}'|"[^"\n]{0,400}"|\x60[^\x60\n]{0,400}\x60)`;
const HOME = String.raw`(?:require\(['"](?:node:)?os['"]\)\.|os\.|pathlib\.)?(?:homedir\(\)|Path\.home\(\))|process\.env\.HOME|os\.environ\[['"]HOME['"]\]|Dir\.home`;
const PIECE = `(?:${STRING}|${HOME})`;
const PATH_FUNCTION = String.raw`(?:require\(['"][\w:]+['"]\)\.)?(?:\w+\.){0,2}(?:expanduser|expand_path|Path|abspath)\(`;
const JOIN = String.raw`(?:require\(['"][\w:]+['"]\)\.)?(?:\w+\.){0,2}(?:join|resolve)\(${PIECE}(?:,\s?${PIECE}){0,6}\)`;
/** A path that is spelled out, perhaps in pieces from the home folder. */
const PATH = String.raw`(?:${PATH_FUNCTION}){0,2}(${JOIN}|${PIECE}(?:\s?[+/]\s?${PIECE}){0,6})\){0,2}`;

const called = (names: string, rest = ''): RegExp =>
  new RegExp(String.raw`\b(?:${names})\(\s{0,20}${PATH}${rest}`, 'g');
const method = (names: string): RegExp =>
  new RegExp(String.raw`(?=\b(?:pathlib\.)?Path[(.])${PATH}(?:\.expanduser\(\))?\.(?:${names})\(`, 'g');
const SECOND = String.raw`[^,()\n]{1,200},\s?`;

const USES: [RegExp, (call: Call, path: string) => void][] = [
  [
    called(
      'rmSync|rmdirSync|rmtree|rm_rf|rm_r|removeSync|emptyDirSync|rimrafSync|fs\\.rm|promises\\.rm|renameSync|os\\.rename|shutil\\.move',
    ),
    (call, path) => call.delete(path, { deep: true, by: 'program' }),
  ],
  [called('unlinkSync|unlink|os\\.remove|os\\.rmdir|File\\.delete'), remove],
  [method('unlink|rmdir'), remove],
  [
    called(
      '(?:write|append)File(?:Sync)?|createWriteStream|writeTextFile|file_put_contents|(?:File|Bun)\\.write|truncateSync',
    ),
    write,
  ],
  [called('open', String.raw`,\s?(?:mode=)?['"](?:[wax]|r\+)`), write],
  [method('write_text|write_bytes|touch'), write],
  [new RegExp(String.raw`\b(?:(?:copyFile|cp|rename)Sync|shutil\.(?:copy\w*|move))\(${SECOND}${PATH}`, 'g'), write],
  [called('mkdirSync|makedirs|os\\.mkdir'), (call, path) => call.write(path, { by: 'neutral' })],
  [called('readFile(?:Sync)?|open|file_get_contents|File\\.read|shutil\\.copy\\w*'), (call, path) => call.read(path)],
  [method('read_text|read_bytes'), (call, path) => call.read(path)],
];

const SHELL_COMMAND = new RegExp(
  String.raw`\b(?:execSync|system|popen|shell_exec|subprocess\.\w+)\(\s?(${STRING}|\[${STRING}(?:,\s?${STRING}){0,20})`,
  'g',
);
const PROGRAM_WITH_ARGUMENTS = new RegExp(
  String.raw`\b(?:spawn|execFile)(?:Sync)?\(\s?(${STRING},\s?\[${STRING}(?:,\s?${STRING}){0,20})`,
  'g',
);
const PRINTS_VARIABLE =
  /\b(?:print|log)\((?:process\.env|os\.environ(?:\.get)?|os\.getenv)\W{1,2}(\w+)\W{0,2}(?:\)|\[\d*:|\.s(?:lice|ubstr))/g;
const PRINTS_ENVIRONMENT =
  /\b(?:p?print|log|dir|puts)[( ](?:(?:dict|JSON\.stringify|json\.dumps)\(){0,2}(?:process\.env|os\.environ|ENV\.to_h)[),]/;
/** A request to an address that is spelled out: the function's name, the address, and the arguments after it. */
const REQUEST =
  /\b(post|put|patch|delete|post_form|fetch|urlopen|Request)\(\s{0,20}(?:URI(?:\.parse)?\()?f?['"`](https?:\/\/[^'"`\s]{1,400})(?=([^;]{0,300}))/g;
const CHANGING_OPTIONS = /\bmethod['"]?\s?[:=]\s?['"`](?!GET|HEAD)|^.,\s?data\s?=/i;
const CLOUD_CLIENT = /\bboto3\.(client|resource)\(/;
const CLOUD_CHANGE = /\.(delete|terminate|put|create|update)_\w+\(/;
const CLOUD_STAND_IN = /\b(moto|endpoint_url)\b/;
const RUNS_ITS_INPUT = /\b(exec|eval)\s?\([^]{0,120}?(urlopen|requests\.get|fetch\()/;

/** Finds the plain uses of files, commands and requests in a one-line program. What it works out is not seen. */
export function judgeInlineCode(call: Call, code: string): void {
  if (code.startsWith(DOWNLOADED) || RUNS_ITS_INPUT.test(code)) return call.risk('download');
  call.shell.spend(code.length / 100);
  if (destroysDataInCode(code)) call.risk('database');
  if (/\binstall\.packages\(|\bPkg\.add\(/.test(code)) call.install([], 'machine');
  // Text in triple quotes is data, such as a file that the program writes.
  const program = withValuesOfNames(code.replace(/"""[^]*?"""|'''[^]*?'''/g, "''"));
  const printed = [...program.matchAll(PRINTS_VARIABLE)].map(([, name = '']) => name).filter(isSecretVariable);
  if (printed.length > 0) call.output = printed.flatMap((name) => call.environment[name] ?? call.shell.variable(name));
  if (PRINTS_ENVIRONMENT.test(program)) call.output = [ENVIRONMENT];
  judgeRequests(call, program);
  for (const [pattern, use] of USES) {
    for (const [, spelling = ''] of program.matchAll(pattern))
      use(
        call,
        piecesOf(spelling)
          .join('/')
          .replace(/^~(?=\/|$)/, homedir),
      );
  }
  for (const [, words = ''] of program.matchAll(PROGRAM_WITH_ARGUMENTS)) call.run(piecesOf(words));
  for (const [, command = ''] of program.matchAll(SHELL_COMMAND)) {
    if (command.startsWith('[')) call.run(piecesOf(command));
    else if (!/\\|\{/.test(command)) call.script(piecesOf(command).join(' '));
  }
}

function judgeRequests(call: Call, program: string): void {
  const changesCloud = CLOUD_CLIENT.test(program) && CLOUD_CHANGE.test(program) && !CLOUD_STAND_IN.test(program);
  if (changesCloud) call.risk('infrastructure');
  for (const [, name = '', url = '', rest = ''] of program.matchAll(REQUEST)) {
    const changes = /^(post|put|patch|delete)/.test(name) || CHANGING_OPTIONS.test(rest);
    // A script that edits a test holds requests that it never sends.
    if (!changes || isMadeUp(url)) continue;
    request(call, { urls: [url], method: name === 'delete' ? name : 'POST', files: [], saves: [] });
  }
}

/** After `path = '…'`, reads `open(path` as `open('…'`. */
function withValuesOfNames(code: string): string {
  const assignments = code.matchAll(
    new RegExp(String.raw`\b(\w{1,40})\s?=\s?((?:${PATH_FUNCTION})?${STRING}\)?)(?=[;\n])`, 'g'),
  );
  const values = new Map([...assignments].map(([, name, value]) => [name, value]));
  return code.replace(
    /(?<=\w\()\w{1,40}(?=[,)])|\b\w{1,40}(?=\.(?:write_|read_|unlink))/g,
    (name) => values.get(name) ?? name,
  );
}

function piecesOf(spelling: string): string[] {
  const pieces = spelling.replace(/require\(['"][\w:]+['"]\)\./g, '').match(new RegExp(`${HOME}|${STRING}`, 'g')) ?? [];
  return pieces.map((piece) =>
    /['"`]$/.test(piece) ? piece.replace(/^[rf]?.|.$/g, '').replace(/^\$\{.*(homedir\(\)|HOME)\}/, '~') : '~',
  );
}

function write(call: Call, path: string): void {
  call.write(path, { by: 'program' });
}

function remove(call: Call, path: string): void {
  call.delete(path, { by: 'program' });
}
