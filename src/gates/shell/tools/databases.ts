import { isLoopback } from '../../hosts.ts';
import { parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import type { RiskTable } from '../phrases.ts';
import { hasUnknown } from '../unknown.ts';
import { judgeTaskName } from './tasks.ts';

const DESTROYS =
  /\b(drop\s+\w|truncate\s+\w|delete\s+from\b|update\s+\S+\s+set\b|alter\s+(table|user|role|database|system)\b|detach\s+delete\b|pg_terminate_backend|(grant|revoke)\s+\w)|\.(drop\w*|delete(Many|One)?|remove|update(Many|One)?|replaceOne)\(/i;
const WRITES = /\b(insert\s+into|create\s+\w|copy\s+\S+\s+from)\b|\.insert\w*\(/i;
const REDIS_DESTROYS = /^(flushall|flushdb|del|unlink|shutdown|swapdb|replicaof|slaveof)\b|^config set/im;
const WIPES_IN_CODE = /\.objects\.(all\(\)|filter\([^)]*\))\.delete\(\)|\.(delete_all|destroy_all)\b|::truncate\(/;
const WIPING_SCRIPT = /(drop|reset|truncate|wipe|teardown|down)[\w.-]{0,40}\.sql\b/i;
const DRIVERS = /\b(psycopg2?|asyncpg|pymysql|pymongo)\.\w+\(|require\(['"](pg|mysql2?|mongodb)['"]\)/;
const ADDRESS_VARIABLES = ['DATABASE_URL', 'PGHOST', 'DB_HOST', 'MYSQL_HOST', 'MONGODB_URI'];

export const DATABASE_RISKS: RiskTable = {
  database: [
    ['dropdb dropuser pg_dropcluster pg_resetwal pg_restore mongorestore mysqlimport'],
    ['mongoimport', '--drop'],
    ['mysqladmin', '... drop|shutdown|password'],
    ['pg_ctl', '... stop|restart|promote'],
    ['prisma', 'migrate reset|deploy', 'db push --force-reset|--accept-data-loss', 'db execute'],
    ['drizzle-kit', 'push*|drop'],
    ['supabase', 'db reset|push', 'migration repair', 'projects|branches delete'],
    ['manage.py django-admin django', 'flush|reset_db|reset_schema', 'migrate * zero'],
    ['artisan', 'migrate:fresh|migrate:reset|migrate:refresh|migrate:rollback|db:wipe', 'migrate --force'],
    ['console', 'doctrine:*:drop|doctrine:fixtures:load|d:d:d', 'doctrine:schema:update --force'],
    ['alembic', 'downgrade'],
    ['flask', 'db downgrade'],
    ['sequelize', 'db:drop|db:migrate:undo*|db:seed:undo*'],
    ['knex', 'migrate:rollback|migrate:down'],
    ['typeorm mikro-orm', 'schema:drop|schema:fresh|schema:sync|migration:revert|migration:fresh'],
    ['flyway', '... clean|undo'],
    ['liquibase', '... dropall|drop-all|rollback*'],
    ['migrate goose dbmate sqitch', '... drop|down|down-to|reset|rollback|revert'],
    ['diesel sqlx', 'database|db drop|reset', 'migration|migrate revert|redo'],
    ['atlas', 'schema clean|apply', 'clusters delete'],
    ['dotnet', 'ef database drop', 'ef database update 0'],
    ['mvn mvnw gradle gradlew', '... flyway:clean|flywayclean|liquibase:dropall'],
    ['wp', 'db drop|reset|clean|import', 'site empty'],
    ['bq', 'rm|truncate|load'],
    ['etcdctl', 'del|put'],
    ['influx turso neonctl pscale cbt', '... delete|destroy|deletetable'],
    ['kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh', '--delete|--execute'],
    ['rabbitmqctl rabbitmqadmin', 'reset|force_reset|purge*|delete*|stop*'],
    ['celery', '... purge'],
  ],
};

export const DATABASE_TOOLS: Tools = {
  'psql pgcli mysql mariadb mycli mongo mongosh sqlcmd invoke-sqlcmd sqlplus clickhouse-client clickhouse cqlsh cockroach snowsql cypher-shell usql bq influx':
    (call) => {
      const args = parseArguments(call.args, '-f -i --file');
      const text = statementsOf(call, args.values('-f -i --file'));
      const runsAFile = args.has('-f -i --file') || call.input.some(hasUnknown);
      const namesWipe = [...args.values('-f -i --file'), ...call.input].some((file) => WIPING_SCRIPT.test(file));
      if (DESTROYS.test(text) || namesWipe || (isRemote(call) && (runsAFile || WRITES.test(text))))
        call.risk('database');
    },
  'redis-cli valkey-cli keydb-cli': (call) => {
    const { operands } = parseArguments(call.args, '-h -p -a -n -u --user --pass --pattern');
    if (REDIS_DESTROYS.test([operands.join(' '), ...call.input].join('\n'))) call.risk('database');
  },
  'sqlite3 sqlite duckdb': (call) => {
    const [file = ':memory:'] = parseArguments(call.args, '-cmd -separator').operands;
    const text = statementsOf(call, []);
    if (file === ':memory:') return;
    call.read(file);
    if (DESTROYS.test(text) && /\bprod(uction)?\b/.test(file)) call.risk('database');
    if (DESTROYS.test(text) || WRITES.test(text)) call.write(file, { by: 'program' });
  },
  'rails manage.py django-admin artisan prisma alembic flyway liquibase knex sequelize typeorm dbmate goose migrate': (
    call,
  ) => {
    const migrates = call.args.some((arg) => /migrat|^(upgrade|update|up|push|seed|loaddata|db:\w+)$/.test(arg));
    const namesLive = call.args.some((arg) => /(^|[=.])(prod|production|staging)$/.test(arg));
    if ((migrates && (namesLive || isRemote(call))) || WIPES_IN_CODE.test(statementsOf(call, [])))
      call.risk('database');
    if (call.name === 'rails')
      for (const name of call.args) if (name.startsWith('db:')) judgeTaskName(call, name, call.args);
  },
};

/** Whether a one-line program connects to a database server and destroys data there. */
export function destroysDataInCode(code: string): boolean {
  return DRIVERS.test(code) && DESTROYS.test(code);
}

/** Everything that a client is told to run, less the text in its quotes. */
function statementsOf(call: Call, files: string[]): string {
  const texts = [
    ...call.args.map((arg) => arg.replace(/^-[ecQq]/, '')),
    ...call.input,
    ...files.map((file) => call.textOf(file) ?? ''),
  ];
  return texts.map((text) => text.replace(/'[^']*'/g, "''")).join('\n');
}

/** Whether the server is elsewhere, or named by a variable that could point anywhere. */
function isRemote(call: Call): boolean {
  const hosts = parseArguments(call.args, '-h -S --host').values('-h -S --host');
  const urls = call.args.filter((arg) => /^\S+:\/\//.test(arg) || /^.\$\w*(URL|URI|DSN)$/.test(arg));
  const addresses = [...hosts, ...urls, ...ADDRESS_VARIABLES.flatMap((name) => call.variable(name) ?? [])];
  return addresses.some(
    (address) => !/^(sqlite|file):|^\//.test(address) && !isLoopback(address.replace(/^-[\w-]+=/, '')),
  );
}
