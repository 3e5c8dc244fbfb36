import { isLoopback } from '../../hosts.ts';
import { parseArguments } from '../arguments.ts';
import type { Call } from '../call.ts';

const ADDRESS_VARIABLES = ['DATABASE_URL', 'PGHOST', 'DB_HOST', 'MYSQL_HOST', 'MONGODB_URI'];
export const STAGE_VARIABLES = ['RAILS_ENV', 'MIX_ENV', 'NODE_ENV', 'APP_ENV'];
/** A server's own clients take no database from the project's settings. */
const CLIENT = /sql(?!x)|^(drop|pg|mongo|maria|rabbit|kafka|etcd|clickhouse|cockroach|cypher)/;
const HOSTED = /^(bq|snowsql)$/;
const IGNORES_STAGE = /^(prisma|drizzle-kit)$/;
/** Their values name something other than the database. */
const OTHER_NAMES = '-U -u -p -h -f -i -c -e --user --username --host --file --eval';
const THROW_AWAY = /(^|[_-])(test(ing|s|db)?|te?mp|scratch)([_-]|\d*$)/i;
const LIVE = /(^|[_-])(prod|production|staging|live)([_-]|$)/i;

/** Whether the server is elsewhere, or named by a variable that could point anywhere. */
export function isRemote(call: Call): boolean {
  const hosts = parseArguments(call.args, '-h -S --host').values('-h -S --host');
  const urls = call.args.filter((arg) => /^\S+:\/\//.test(arg) || /^.\$\w*(URL|URI|DSN)$/.test(arg));
  const servers = call.args.flatMap(
    (arg) => /^(?:.*;)? ?(?:server|host)=(?:tcp:)?([\w.-]+\.[a-z]+)[^;]*;/i.exec(arg)?.[1] ?? [],
  );
  const addresses = [...hosts, ...urls, ...servers, ...ADDRESS_VARIABLES.flatMap((name) => call.variable(name) ?? [])];
  return (
    HOSTED.test(call.name) ||
    addresses.some((address) => !/^(sqlite|file):|^\//.test(address) && !isLoopback(address.replace(/^-[\w-]+=/, '')))
  );
}

/** Notes a loss of data, unless the database is on this machine and its name says that it is for tests. */
export function riskData(call: Call): void {
  const args = parseArguments(call.args, `${OTHER_NAMES} --env --dbname --database`);
  const variables = CLIENT.test(call.name)
    ? []
    : ['DATABASE_URL', ...(IGNORES_STAGE.test(call.name) ? [] : STAGE_VARIABLES)];
  const given = [
    ...args.values('--env --dbname --database'),
    ...args.operands.filter((word) => /^[\w:=-]+$|:\/\//.test(word)),
    ...variables.flatMap((name) => call.variable(name) ?? []),
  ];
  // Of an address, only the last part names the database.
  const names = given.flatMap((text) => text.replace(/\?.*/, '').replace(/^.*\//, '').split(/[:=.]/));
  const isInTemp = given.some((text) => /^(sqlite|file):\/*\/tmp\//.test(text));
  const isThrowAway =
    (isInTemp || names.some((name) => THROW_AWAY.test(name))) && !names.some((name) => LIVE.test(name));
  if (!isThrowAway || isRemote(call)) call.risk('database');
}
