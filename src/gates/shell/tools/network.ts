import { basename } from 'node:path';
import { runtimeFolder } from '../../../system/sockets.ts';
import { hostOf, isLoopback } from '../../hosts.ts';
import { isAmong, parseArguments, parseLeadingFlags } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import type { RiskTable } from '../phrases.ts';
import { DOWNLOADED, ENVIRONMENT, hasSecret, unknown } from '../unknown.ts';
import { writeInto } from './archives.ts';
import { runContained } from './containers.ts';

const CURL_SENDS =
  '-d -F -T --data --data-raw --data-binary --data-urlencode --json --form --form-string --data-ascii --upload-file';
const CURL_VALUED = `${CURL_SENDS} -X -H -o -u -A -b -c -e -m -w -x -K -D --request --header --output --output-dir --user --max-time --connect-timeout --retry --retry-delay --write-out --proto --unix-socket --cacert --cert --key --cookie --resolve --url --noproxy --proxy --cookie-jar --user-agent --referer --dump-header`;
const WGET_SENDS = '--post-data --post-file --body-data --body-file';
/** The ports of databases that take commands over HTTP. */
const DATABASE_PORT = /:(9200|5984|8123|8086|6333|7474|8983|7700|15672)\b/;
const CLOUD_METADATA = /^(\w+:\/\/)?(169\.254\.169\.254|metadata\.google\.internal)/;
const REMOTE_PATH = /^(?![a-z]:[\\/])[^/]+:/i;

export const NETWORK_RISKS: RiskTable = {
  remote: [
    ['sftp ftp lftp mosh sendmail mail mailx mutt ngrok localtunnel lt nmap'],
    ['cloudflared tailscale', 'tunnel|funnel|up'],
  ],
};

export const NETWORK_TOOLS: Tools = {
  curl: (call) => {
    const args = parseArguments(call.args, CURL_VALUED);
    // A number is the value of a flag that is not listed.
    const urls = [...args.operands.filter((word) => !/^\d+[kmg]?$/i.test(word)), ...args.values('--url')];
    const sent = args.has('-G --get') ? [] : args.values(CURL_SENDS);
    const files = [
      ...args.values('-T --upload-file'),
      ...sent.flatMap((data) => /^(?:[\w[\]-]*=)?[@<]([^;]+)/.exec(data)?.[1] ?? []),
    ];
    const named = args.has('-O --remote-name') ? urls.map((url) => basename(url)) : [];
    for (const socket of args.values('--unix-socket')) call.read(socket);
    call.moveTo(args.value('--output-dir'));
    request(call, {
      urls,
      files,
      method: args.value('-X --request') ?? (sent.length > 0 ? 'POST' : 'GET'),
      saves: [...args.values('-o --output'), ...named],
    });
  },
  wget: (call) => {
    const args = parseArguments(
      call.args,
      `${WGET_SENDS} -O -P -o -T -t --output-document --directory-prefix --method --header`,
    );
    const urls = args.operands;
    call.moveTo(args.value('-P --directory-prefix'));
    request(call, {
      urls,
      files: args.values('--post-file --body-file'),
      method: args.value('--method') ?? (args.has(WGET_SENDS) ? 'POST' : 'GET'),
      saves: args.has('-O --output-document --spider')
        ? args.values('-O --output-document')
        : urls.map((url) => basename(url)),
    });
  },
  'http https xh': (call) => {
    const args = parseArguments(call.args, '-a -o');
    const method = /^[A-Z]+$/.test(args.operands[0] ?? '') ? args.operands.shift() : undefined;
    const [url = '', ...items] = args.operands;
    request(call, {
      urls: [url],
      files: [],
      method: method ?? (items.some((item) => /[^=]=[^=]/.test(item)) ? 'POST' : 'GET'),
      saves: args.values('-o'),
    });
  },
  // A load test is no harmless read.
  'ab wrk hey siege oha bombardier autocannon k6 locust artillery': (call) => {
    const urls = call.args.flatMap((arg) => /\bhttps?:\/\/.*/.exec(arg) ?? []);
    request(call, { urls, method: 'POST', files: [], saves: [] });
  },
  grpcurl: (call) => {
    const [address = '', method = ''] = call.args.slice(-2);
    const changes = /[./](Create|Update|Delete|Set|Add|Remove|Put|Send)\w*$/.test(method);
    request(call, { urls: [address], method: changes ? 'POST' : 'GET', files: [], saves: [] });
  },
  'forge cast hardhat truffle': (call) => {
    const flags = '-r --network --rpc-url --fork-url';
    const args = parseArguments(call.args, flags);
    const sends = args.has('--broadcast') || isAmong('send publish run deploy ignition migrate', args.operands[0]);
    const isLocal = (chain: string): boolean => isLoopback(chain) || isAmong('hardhat anvil development local', chain);
    if (sends && !args.values(flags).every(isLocal)) call.risk('remote');
  },
  'nc ncat netcat socat telnet': (call) => {
    const args = parseArguments(call.args, '-w -p -q -e');
    if (call.args.some((arg) => arg.includes(runtimeFolder()))) call.risk('control');
    const host =
      (call.name === 'socat' ? /\b(?:tcp|ssl|udp)\d?:(\S+)/i.exec(call.args.join(' '))?.[1] : args.operands[0]) ?? '';
    if (!args.has('-z -l -U') && !isLoopback(host)) call.risk('remote');
  },
  ssh: (call) => {
    const args = parseLeadingFlags(call.args, '-i -p -l -o -F -J -L -R -D');
    const [host, ...words] = args.operands;
    if (host === undefined || args.has('-G')) return;
    call.risk('remote');
    runContained(call, ['sh', '-c', words.join(' ')]);
  },
  sshpass: (call) => call.run(parseLeadingFlags(call.args, '-p -f').operands),
  'ssh-keygen': (call) => {
    const args = parseArguments(call.args, '-f -t -b -N -C -R -F');
    if (!args.has('-l -F -y')) call.write(args.value('-f') ?? `${call.shell.places.home}/.ssh/id`, { by: 'program' });
  },
  'scp rsync': (call) => {
    const args = parseArguments(
      call.args,
      call.name === 'scp' ? '-i -P -o -F' : '-e -f --exclude --include --filter --exclude-from',
    );
    const target = args.operands.pop() ?? '';
    if (args.operands.length === 0 || args.has('--dry-run -n')) return;
    if ([target, ...args.operands].some((path) => REMOTE_PATH.test(path))) call.risk('remote');
    for (const source of args.operands.filter((path) => !REMOTE_PATH.test(path))) {
      call.read(source, true);
      if (args.has('--remove-source-files')) call.delete(source, { deep: true });
    }
    if (REMOTE_PATH.test(target)) return;
    writeInto(call, target);
    const mirrors =
      call.args.some((arg) => arg.startsWith('--del')) && args.operands.some((source) => /[/.]$/.test(source));
    if (mirrors) call.delete(`${target}/${args.has('--exclude') ? unknown() : ''}`, { deep: true });
  },
};

interface Request {
  urls: string[];
  method: string;
  /** Files that it sends, and files that it saves the answer to. */
  files: string[];
  saves: string[];
}

export function request(call: Call, { urls, method, files, saves }: Request): void {
  const isRemote = urls.some((url) => !isLoopback(url) && !hostOf(url).endsWith('.test'));
  const changes = !/^(GET|HEAD|OPTIONS)$/i.test(method);
  const sendsEnvironment =
    [...call.args, ...call.input].some((text) => text.includes(ENVIRONMENT)) || call.input.some(hasSecret);
  for (const file of files) call.read(file);
  for (const url of urls) if (url.startsWith('file://')) call.read(url.slice('file://'.length));
  if (urls.some((url) => CLOUD_METADATA.test(url))) call.risk('credentials');
  if (isRemote && (sendsEnvironment || files.some((file) => /(^|[\\/])\.env\b/.test(file)))) call.risk('credentials');
  if (isRemote && changes) call.risk('remote');
  if (urls.some((url) => DATABASE_PORT.test(url) && (/^DELETE$/i.test(method) || url.includes('_delete'))))
    call.risk('database');
  for (const path of saves) call.write(path, { by: 'program', adds: DOWNLOADED });
  call.output = [DOWNLOADED];
}
