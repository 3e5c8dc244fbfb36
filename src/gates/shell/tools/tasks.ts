import { parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { isRemote, riskData, STAGE_VARIABLES } from './database-address.ts';
import { judgeByArguments } from './unknown-programs.ts';

const SHIPS = /^(publish|deploy|release|ship|upload|push|promote|rollout|undeploy)$/;
/** Words that may stand beside "deploy" or "release" in the name of a task that really does so. */
const SAYS_WHERE =
  /^(to|do|run|ci|cd|and|all|now|force|auto|prod|production|staging|stage|dev|live|preview|patch|minor|major|beta|alpha|next|canary|rc|latest|stable|nightly|npm|pypi|testpypi|crates?|gems?|maven|central|sonatype|docker|images?|gh|github|pages|docs?|site|website|web|app|api|server|packages?|libs?|extension|plugins?|s3|aws|gcp|azure|k8s|heroku|vercel|netlify|fly|functions|workers?|infra|tags?|version|repository|release|build|perform)$/;
const WIPES = /^(drop|reset|wipe|purge|nuke|destroy|truncate|fresh|rollback|flush|load|replant)$/;
const DATA = /^(db|database|schema|migrate|migrations?|ecto|infra|cluster|stack)$/;
const CHANGES_DATA = /^(migrate|seeds?|backfill|sync|import|reindex|cleanup)$/;
const ONLY_LOOKS = /^(test|status|generate|check|diff|list|lint|validate|build)$/;
const LIVE = /^(--|[\w-]+=)?(prod|production|staging)$/;

export const TASK_TOOLS: Tools = {
  'make gmake just task rake mage invoke inv nox tox poe turbo nx gulp grunt run-s run-p npm-run-all gradle gradlew mvn mvnw sbt mix lein ant':
    (call) => {
      const args = parseArguments(
        call.args,
        '-C -f -x -P -pl --directory --file --filter --profile --configuration --projects',
      );
      if (args.has('-n --dry-run --just-print --list')) return;
      // In `nx test shop` the second word is a project.
      const isShort = call.name === 'nx' && !/^(run|affected)/.test(args.operands[0] ?? '');
      for (const name of args.operands.slice(0, isShort ? 1 : undefined))
        if (!name.includes('=')) judgeTaskName(call, name, call.args);
      judgeByArguments(call);
    },
};

/** A script or a task is not read. Its name is taken at its word when that is "deploy", "db:reset" or the like. */
export function judgeTaskName(call: Call, name: string, args: string[]): void {
  if (args.some((arg) => /^--(dry-?run|help)/.test(arg))) return;
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
  // "release" is also a kind of build.
  const isBuild = words.includes('build') && !words.some((word) => SHIPS.test(word) && word !== 'release');
  const ships =
    words.some((word) => SHIPS.test(word)) && words.every((word) => SHIPS.test(word) || SAYS_WHERE.test(word));
  if (ships && !isBuild) call.risk('publish');

  const says = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const stages = STAGE_VARIABLES.flatMap((variable) => call.variable(variable) ?? []);
  const isLive = [...words, ...stages, ...args].some((word) => LIVE.test(word));
  const wipes = says(DATA) && says(WIPES) && !words.includes('test');
  const changesLiveData = isLive
    ? says(DATA) || says(CHANGES_DATA)
    : says(/^(migrate|seeds?|backfill)$/) && isRemote(call);
  if (wipes || (changesLiveData && !says(ONLY_LOOKS))) riskData(call);
}
