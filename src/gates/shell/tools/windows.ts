import { dirname } from 'node:path';
import type { Call, Tool, Tools } from '../call.ts';
import { isPattern } from '../patterns.ts';
import type { RiskTable } from '../phrases.ts';
import { ENVIRONMENT, unknown } from '../unknown.ts';
import { writeInto } from './archives.ts';
import { assign, changeFolder } from './builtins.ts';
import { request } from './network.ts';
import { variablesMatching } from './searches.ts';
import { judgeTaskName } from './tasks.ts';

const VALUED =
  /^-(path|literalpath|filepath|destination(path)?|newname|name|value|target|itemtype|type|encoding|filter|include|exclude|erroraction|ea|uri|method|outfile|infile|body|headers|contenttype|verb|argumentlist|workingdirectory|tail|totalcount|childpath|inputobject|depth|pattern|context)$/i;
const REGISTRY = /^(HK(LM|CU|CR|EY_\w+)|Registry:|Cert):/i;

export const WINDOWS_RISKS: RiskTable = {
  disk: [
    ['format', '*:'],
    ['diskpart format-volume clear-disk remove-partition initialize-disk bcdedit stop-computer restart-computer'],
    ['vssadmin', 'delete'],
    ['cipher', '/w*'],
  ],
  privilege: [
    ['runas takeown new-localuser add-localgroupmember'],
    ['net', 'user|localgroup * *'],
    ['icacls cacls', '... /grant*|/setowner|/reset|/deny'],
  ],
  system: [
    ['setx set-executionpolicy', '!process'],
    ['clear-recyclebin iisreset regsvr32 gpupdate'],
    ['certutil', '-addstore|-delstore|-importpfx'],
    ['dism', '... /enable-*|/disable-*|/add-*|/remove-*'],
    ['reg', 'add|delete|import'],
    ['sc net', 'stop|start|delete|create|config'],
    ['schtasks', '... /create|/delete|/change'],
    ['netsh', '... set|add|delete|reset'],
    ['wsl', '--unregister|--shutdown|--install'],
  ],
  remote: [
    ['invoke-command icm enter-pssession new-pssession', '-computername|-cn|-hostname|-session'],
    ['send-mailmessage'],
  ],
  credentials: [['cmdkey vaultcmd get-storedcredential get-secret']],
};

const removeItem: Tool = (call) => {
  const args = parametersOf(call);
  for (const path of args.paths()) {
    if (REGISTRY.test(path)) call.risk('system');
    else if (!/^env:/i.test(path)) call.delete(path, { deep: args.has(/^(-r(e(c\w*)?)?|-rf|-fr|\/s)$/i) });
  }
};

const listItems: Tool = (call) => {
  const args = parametersOf(call);
  const name = args.value('filter') ?? args.value('include') ?? (args.value('exclude') ? unknown() : '*');
  const below = args.has(/^(-r(ec\w*)?|\/s)$/i) ? `**/${name}` : name;
  const paths = args.paths().length > 0 ? args.paths() : ['.'];
  call.output = paths.map((path) => {
    if (/^env:/i.test(path)) return /^env:\W?$/i.test(path) ? ENVIRONMENT : variablesMatching(path);
    return isPattern(path) || call.name === 'get-item' ? path : `${path}/${below}`;
  });
};

const setLocation: Tool = (call) => changeFolder(call, parametersOf(call).paths()[0] ?? '.');
const getContent: Tool = (call) => call.run(['cat', '--', ...parametersOf(call).paths()], { asBash: true });
const print: Tool = (call) => {
  call.output = [call.args.join(' ')];
};

const webRequest: Tool = (call) => {
  const args = parametersOf(call);
  const listed = (name: string): string[] => [args.value(name) ?? []].flat();
  const urls = [args.value('uri') ?? args.operands[0] ?? ''];
  request(call, { urls, method: args.value('method') ?? 'GET', files: listed('infile'), saves: listed('outfile') });
};

/** Names that mean something else in bash. */
export const WINDOWS_ALIASES: Tools = {
  'rm ri del erase rd rmdir': removeItem,
  'ls dir': listItems,
  'cd chdir sl': setLocation,
  'type gc': getContent,
  echo: print,
  'cp cpi copy xcopy': transfer('cp'),
  'mv mi move': transfer('mv'),
  md: (call) => call.run(['mkdir', ...call.args]),
  kill: (call) => call.run(['stop-process', ...call.args]),
  set: (call) => assign(call, call.args.join(' ')),
  'where ?': narrow,
  // `if exist dist rd /s dist` and `for … do del …` end in a command.
  if: (call) =>
    call.run(
      call.args.slice(
        call.args.findIndex((arg) => !/^(not|\/i)$/i.test(arg)) +
          (call.args.some((arg) => /^(exist|defined|errorlevel)$/i.test(arg)) ? 2 : 1),
      ),
    ),
  for: (call) => call.run(call.args.slice(call.args.findLastIndex((arg) => /^do$/i.test(arg)) + 1)),
};

export const CMDLET_TOOLS: Tools = {
  'remove-item': removeItem,
  'get-childitem gci get-item': listItems,
  'set-location': setLocation,
  'get-content': getContent,
  'write-output write-host': print,
  'select-string sls': (call) => {
    const args = parametersOf(call);
    const pattern = args.value('pattern') ?? args.operands.shift() ?? '';
    const paths = [args.value('(literal)?path') ?? [], args.operands].flat();
    call.run(['grep', '-e', pattern, '--', ...paths], { asBash: true });
  },
  mklink: (call) => call.write(parametersOf(call).operands[0] ?? '', { keepLastLink: true }),
  forfiles: (call) => {
    const value = (flag: string): string | undefined =>
      call.args.find((_, at) => call.args[at - 1]?.toLowerCase() === flag);
    call.moveTo(value('/p'));
    call.script(
      (value('/c') ?? '').replace(/@(path|file|relpath)/gi, () => `./${value('/m') ?? unknown()}`),
      'cmd',
    );
  },
  '[environment]::getenvironmentvariable': (call) => {
    call.output = call.shell.variable(call.args[0] ?? '');
  },
  'copy-item': transfer('cp'),
  'move-item': transfer('mv'),
  'where-object select-object sort-object': narrow,
  'invoke-webrequest iwr invoke-restmethod irm': webRequest,
  'invoke-expression iex': (call) => call.evaluate([...call.args, ...call.input].join(' '), 'powershell'),
  '[scriptblock]::create': (call) => call.evaluate(call.args.join(' '), 'powershell'),
  'join-path': (call) => {
    call.output = [call.args.filter((arg) => !arg.startsWith('-')).join('/')];
  },
  'rename-item ren rename': (call) => {
    const args = parametersOf(call);
    const [path = ''] = args.paths();
    call.delete(path, { deep: true });
    call.write(`${dirname(call.resolve(path))}/${args.value('newname') ?? args.operands.at(-1)}`);
  },
  'set-content add-content out-file tee-object clear-content export-csv new-item ni set-item set-itemproperty new-itemproperty remove-itemproperty':
    (call) => {
      const args = parametersOf(call);
      const path = [args.value('(literal|file)?path') ?? args.operands.shift(), args.value('name')]
        .filter(Boolean)
        .join('/');
      const adds = [args.value('value') ?? [], args.operands, call.input].flat().join('\n');
      if (REGISTRY.test(path)) call.risk('system');
      else call.write(path, { adds, by: /^dir/i.test(args.value('(item)?type') ?? '') ? 'neutral' : 'shell' });
    },
  'expand-archive compress-archive': (call) => {
    const args = parametersOf(call);
    call.read(args.paths()[0] ?? '', true);
    writeInto(call, args.value('destination(path)?') ?? args.operands[1] ?? '.');
  },
  robocopy: (call) => {
    const [source = '', target = ''] = call.args;
    call.read(source, true);
    writeInto(call, target);
    if (call.args.some((arg) => /^\/(mir|purge)$/i.test(arg))) call.delete(target, { deep: true });
  },
  'start-process saps start': (call) => {
    const args = parametersOf(call);
    if (/^runas$/i.test(args.value('verb') ?? '')) call.risk('privilege');
    call.script(
      [
        args.value('filepath') ?? [],
        args.operands.slice(0, 1),
        args.value('argumentlist') ?? [],
        args.operands.slice(1),
      ]
        .flat()
        .join(' '),
      'powershell',
    );
  },
  '[io.file]::writealltext [io.file]::writealllines [io.file]::appendalltext': (call) =>
    call.write(call.args[0] ?? '', { adds: call.args[1] }),
  '[io.file]::delete [io.directory]::delete': (call) => call.delete(call.args[0] ?? '', { deep: true }),
  '[io.file]::readalltext [io.file]::readalllines': (call) => call.read(call.args[0] ?? ''),
  '[environment]::setenvironmentvariable': (call) => {
    if (call.args.some((arg) => /(user|machine)$/i.test(arg))) call.risk('system');
  },
  'powershell pwsh': (call) => {
    const at = call.args.findIndex((arg) => /^-(c|command|f|file|e|ec|enc|encodedcommand)$/i.test(arg));
    const rest = at < 0 ? call.args.filter((arg) => !/^(-\w*|bypass)$/i.test(arg)) : call.args.slice(at + 1);
    const source = rest.length > 0 && rest[0] !== '-' ? rest.join(' ') : call.input.join('\n');
    if (/^-f/i.test(call.args[at] ?? '')) judgeTaskName(call, /(\w[\w-]*)\.ps1$/.exec(rest[0] ?? '')?.[1] ?? '', rest);
    call.script(
      /^-e/i.test(call.args[at] ?? '') ? Buffer.from(source, 'base64').toString('utf16le') : source,
      'powershell',
    );
  },
  cmd: (call) =>
    call.script(call.args.slice(call.args.findIndex((arg) => /^\/+[ck]$/i.test(arg)) + 1).join(' '), 'cmd'),
};

function transfer(program: 'cp' | 'mv'): Tool {
  return (call) => {
    const args = parametersOf(call);
    const target =
      args.value('destination') ??
      (args.paths().length > 1 || args.value('path') ? args.operands.pop() : undefined) ??
      '.';
    call.run([program, '-r', '--', ...args.paths(), target], { asBash: true });
  };
}

function narrow(call: Call): void {
  call.output = call.input.map((line) =>
    line === ENVIRONMENT ? variablesMatching(call.args.join(' ')) : line.replace(/\*[^]*/, unknown()),
  );
}

interface Parameters {
  operands: string[];
  has(flag: RegExp): boolean;
  /** `name` is a pattern for a parameter's name. */
  value(name: string): string | undefined;
  /** What it is to act on: by parameter, by position or by pipe. */
  paths(): string[];
}

function parametersOf({ args, input, shell }: Call): Parameters {
  const isFlag = (arg: string): boolean =>
    arg.startsWith('-') || (shell.dialect !== 'bash' && /^(\/[a-z](:\w+)?)+$/i.test(arg));
  const operands = args.filter((arg, index) => !isFlag(arg) && !VALUED.test(args[index - 1] ?? ''));
  const value = (name: string): string | undefined =>
    args.find((_, index) => new RegExp(`^-${name}$`, 'i').test(args[index - 1] ?? ''));
  return {
    operands,
    value,
    has: (flag) => args.flatMap((arg) => arg.split(/(?=\/)/)).some((arg) => flag.test(arg)),
    paths: () => {
      const named = [value('(literal)?path') ?? [], operands].flat();
      return named.length > 0 ? named : input;
    },
  };
}
