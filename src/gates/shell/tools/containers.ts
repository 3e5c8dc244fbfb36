import { isAmong, parseArguments, parseLeadingFlags } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import type { RiskTable } from '../phrases.ts';
import { unknown } from '../unknown.ts';

const ENGINES = 'docker podman nerdctl buildah';
const VALUED = [
  '-v -e -p -w -u -f -t -h -H -l -m --volume --mount --env --env-file --publish --workdir --user --name --network --entrypoint',
  '--platform --file --project-name --profile --context --host --label --memory --cpus --add-host --cap-add --restart --pid',
].join(' ');
const OWN_CONTAINER = unknown('(container)');
const RUN_VALUED = VALUED.replace(' -t ', ' ');

export const CONTAINER_RISKS: RiskTable = {
  publish: [
    [ENGINES, 'push', 'image|manifest|compose push', '... build|bake --push', 'buildx imagetools create'],
    ['docker-compose', 'push'],
    ['skopeo crane oras ko', 'copy|cp|push|delete|publish|apply'],
  ],
  infrastructure: [
    [
      ENGINES,
      '* prune',
      'system reset',
      'volume|network|secret|context rm|remove',
      'swarm|stack|service init|leave|deploy|rm|update|scale|create',
      'compose down|rm -v|--volumes|--rmi',
      'machine rm|reset',
    ],
    ['docker-compose podman-compose', 'down|rm -v|--volumes|--rmi'],
    ['minikube kind k3d colima multipass limactl', 'delete|stop|purge', 'cluster delete'],
  ],
  remote: [[ENGINES, 'login|logout']],
  privilege: [[ENGINES, '... run|create|exec --privileged|--pid=host']],
};

export const CONTAINER_TOOLS: Tools = {
  [`${ENGINES} docker-compose`]: (call) => {
    let words = parseLeadingFlags(call.args, VALUED).operands;
    const isCompose = words[0] === 'compose' || call.name === 'docker-compose';
    if (isAmong('compose container image', words[0])) words = parseLeadingFlags(words.slice(1), VALUED).operands;
    const [verb, ...rest] = words;
    const { containers } = call.shell.state;
    const isOwn = (name: string): boolean => name === OWN_CONTAINER || containers.has(name);

    if (words.some((word) => /\b(type=registry(?!.*ref=)|push=true)/.test(word))) call.risk('publish');
    if (isAmong('run create exec', verb)) {
      const args = parseLeadingFlags(rest, RUN_VALUED);
      for (const name of args.values('--name')) containers.add(name);
      for (const mount of args.values('-v --volume --mount')) judgeMount(call, mount);
      const [name = '', ...command] = args.operands;
      runContained(call, command, verb !== 'exec' || isOwn(name) ? 'own' : 'shared');
      if (verb === 'create' || args.has('-d --detach')) call.output = [OWN_CONTAINER];
    } else if (verb === 'build') {
      for (const name of parseArguments(rest, `${VALUED} --tag`).values('-t --tag')) containers.add(name);
    } else if (isAmong('rm rmi stop kill restart', verb) && !isCompose) {
      if (!parseArguments(rest, '-t -s').operands.every(isOwn)) call.risk('infrastructure');
    } else if (verb === 'cp') {
      const [source = '', target = ''] = parseArguments(rest).operands;
      if (source.includes(':')) call.write(target, { by: 'program' });
      else call.read(source, true);
    }
  },
  'kubectl oc': (call) => {
    if (call.args.includes('--')) runContained(call, call.args.slice(call.args.indexOf('--') + 1));
  },
};

/** Follows a command that runs on another file system, for what it does beyond it. */
export function runContained(call: Call, words: string[], whose: 'own' | 'shared' = 'shared'): void {
  call.shell.apart(() => {
    call.shell.contained = whose;
    call.run(words);
  });
}

function judgeMount(call: Call, mount: string): void {
  const source = /\b(?:source|src)=([^,]+)/.exec(mount)?.[1] ?? /^(?:[a-z]:(?=\\))?[^:]*/i.exec(mount)?.[0] ?? '';
  if (!/[\\/]|^\./.test(source) || source === mount) return;
  if (source === '/' || source.endsWith('docker.sock')) return call.risk('privilege');
  call.read(source, true);
  if (!/[:,](ro|readonly)\b/.test(mount)) call.write(source, { by: 'neutral' });
}
