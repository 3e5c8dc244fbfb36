import { parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import type { RiskTable } from '../phrases.ts';
import { hasUnknown } from '../unknown.ts';
import { isRemote, riskData } from './database-address.ts';
import { judgeTaskName } from './tasks.ts';

const DESTROYS =
  /\b(drop\s+\w|truncate\s+\w|delete\s+from\b|update\s+\S+\s+set\b|alter\s+(table|user|role|database|system)\b|detach\s+delete\b|set\s+(global|persist)\b|pg_terminate_backend|(grant|revoke)\s+\w)|\.(drop\w*|delete(Many|One)?|remove|update(Many|One)?|replaceOne)\(/i;
const WRITES = /\b(insert\s+into|create\s+\w|copy\s+\S+\s+from)\b|\.insert\w*\(/i;
const REDIS_DESTROYS = /^(flushall|flushdb|del|unlink|shutdown|swapdb|replicaof|slaveof)\b|^config set/im;
const REDIS_WRITES = /^(\w?set\w*|[lr](push|pop)|\w(add|rem|del)|incr\w*|expire|publish|eval)\b/i;
const WIPES_IN_CODE =
  /\.objects\.(all\(\)|filter\([^)]*\))\.delete\(\)|\.(delete_all|destroy_all|update_all)\b|::truncate\(/;
const WIPING_SCRIPT = /(drop|reset|truncate|wipe|teardown|down|dump|backup)[\w.-]{0,40}\.sql\b/i;
const DRIVERS = /\b(psycopg2?|asyncpg|pymysql|pymongo)\.\w+\(|require\(['"](pg|mysql2?|mongodb)['"]\)/;

export const DATABASE_RISKS: RiskTable = {
  database: [
    ['dropdb dropuser pg_dropcluster pg_resetwal pg_restore mongorestore mysqlimport'],
    ['mongoimport', '--drop'],
    ['mysqladmin', '... drop|shutdown|password'],
    ['pg_ctl pg_ctlcluster', '... stop|restart|promote'],
    ['prisma', 'migrate reset|deploy', 'db push --force-reset|--accept-data-loss', 'db execute'],
    ['drizzle-kit', 'push*|drop'],
    ['supabase', 'db reset'],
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
    ['atlas', 'schema clean|apply'],
    ['dotnet', 'ef database drop', 'ef database update 0'],
    ['mvn mvnw gradle gradlew', '... flyway:clean|flywayclean|liquibase:dropall'],
    ['wp', 'db drop|reset|clean|import', 'site empty'],
    ['etcdctl', 'del|put'],
    ['influx', '... delete'],
    ['kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh', '--delete|--execute'],
    ['rabbitmqctl rabbitmqadmin', 'reset|force_reset|purge*|delete*|stop*'],
    ['celery', '... purge'],
    ['sqllocaldb', 'delete'],
    ['update-database', '-migration 0'],
    ['drop-database'],
    [
      'dbt',
      'run|build|seed|snapshot|run-operation prod*|staging',
      'run|build|seed|snapshot --target=prod*|--target=staging',
    ],
  ],
};

export const DATABASE_TOOLS: Tools = {
  'psql pgcli mysql mariadb mycli mongo mongosh sqlcmd invoke-sqlcmd sqlplus clickhouse-client clickhouse cqlsh cockroach snowsql cypher-shell usql bq influx':
    (call) => {
      const args = parseArguments(call.args, '-f -i --file');
      const text = statementsOf(call, args.values('-f -i --file'));
      const runsAFile = args.has('-f -i --file') || call.input.some(hasUnknown);
      const namesWipe = [...args.values('-f -i --file'), ...call.input].some((file) => WIPING_SCRIPT.test(file));
      // From a database for tests, a statement can still drop another.
      if (/\bdrop\s+(database|user|role)\s+(?![^;\n]*test)/i.test(text)) call.risk('database');
      else if (DESTROYS.test(text) || namesWipe || (isRemote(call) && (runsAFile || WRITES.test(text)))) riskData(call);
    },
  'redis-cli valkey-cli keydb-cli': (call) => {
    const { operands } = parseArguments(call.args, '-h -p -a -n -u --user --pass --pattern');
    const text = [operands.join(' '), ...call.input].join('\n');
    if (REDIS_DESTROYS.test(text) || (isRemote(call) && REDIS_WRITES.test(text))) call.risk('database');
  },
  'sqlite3 sqlite duckdb': (call) => {
    const [file = ':memory:'] = parseArguments(call.args, '-cmd -separator').operands;
    const text = statementsOf(call, []);
    if (file === ':memory:') return;
    call.read(file);
    if (DESTROYS.test(text) && /\bprod(uction)?\b/.test(file)) call.risk('database');
    if (DESTROYS.test(text) || WRITES.test(text)) call.write(file, { by: 'program' });
  },
  'rails manage.py django-admin artisan prisma alembic flyway liquibase knex sequelize typeorm drizzle-kit dbmate goose migrate dotnet-ef':
    (call) => {
      const migrates = call.args.some((arg) => /migrat|^(upgrade|update|up|push|seed|loaddata|db:\w+)$/.test(arg));
      const namesLive = call.args.some((arg) => /(^|[=.])(prod|production|staging)$/.test(arg));
      if ((migrates && (namesLive || isRemote(call))) || WIPES_IN_CODE.test(statementsOf(call, []))) riskData(call);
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
