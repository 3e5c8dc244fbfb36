import { homedir } from 'node:os';
import { basename, isAbsolute, sep } from 'node:path';
import type { Action, Decision } from '../core/action.ts';
import { isDependencyFile } from '../core/dependency-files.ts';
import { listSome, unique } from '../core/text.ts';
import { judgeChange, judgeRead } from './file-gates.ts';
import { addedDependencies } from './manifests.ts';
import { Places } from './places.ts';
import type { Policy } from './policy.ts';
import { concernOfRisk } from './risks.ts';
import { addedSecrets } from './secrets.ts';
import { analyse } from './shell/analyse.ts';
import type { Effect, Install, SimpleCommand } from './shell/effects.ts';
import { realPath, statsOf, textOnDisk } from './shell/real-path.ts';
import { eitherState, initialState, type ShellState } from './shell/state.ts';
import { shown } from './shell/unknown.ts';
import { actionsOfTool } from './tool-calls.ts';
import { matchingRule } from './user-rules.ts';
import { type Concern, decide, outcomeOf } from './verdicts.ts';

export type { Policy };

export interface Gatekeeper {
  /** `speaker` tells an agent from its subagents, since each has a shell of its own. */
  judge(action: Action, speaker?: string): Promise<Decision>;
}

type ShellAction = Extract<Action, { kind: 'shell' }>;
type FileAction = Extract<Action, { path: string }>;

/** The gates for one agent call. It remembers the folder and variables of each speaker's shell. */
export function createGatekeeper(policy: Policy): Gatekeeper {
  const places = new Places(policy);
  const shells = new Map<string, ShellState>();

  async function judge(action: Action, speaker = ''): Promise<Decision> {
    if (action.kind === 'shell') return judgeShell(action, speaker);
    const commands = (action.kind === 'tool' ? actionsOfTool(action.name, action.input) : [action]).flatMap((each) => {
      if (each.kind === 'shell') return analyse(each, initialState(places.cwd), places, policy.branch).commands;
      return [{ spellings: [], allowedAs: [], effects: effectsOfFileAction(each, places, action.kind === 'write') }];
    });
    return judgeCommands(commands);
  }

  async function judgeShell(action: ShellAction, speaker: string): Promise<Decision> {
    const before = shells.get(speaker) ?? initialState(places.cwd);
    const { commands, state, startedIn } = analyse(action, before, places, policy.branch);
    const decision = await judgeCommands(commands);
    if (decision.verdict === 'allow') shells.set(speaker, state);
    if (decision.verdict === 'ask') shells.set(speaker, eitherState(before, state));
    if (decision.verdict === 'allow' || startedIn.length === 1) return decision;
    const doubt = `The shell may be in ${startedIn.map(shown).join(' or ')}: begin with \`cd\` and a full path to settle it.`;
    return { ...decision, advice: `${decision.advice} ${doubt}` };
  }

  async function judgeCommands(commands: SimpleCommand[]): Promise<Decision> {
    const concerns: Concern[] = [];
    for (const { spellings, allowedAs, effects } of commands) {
      const rule = matchingRule(policy.deny, spellings);
      if (rule) {
        const reason = `\`${shown(spellings[0] ?? '')}\` matches the user's deny rule "${rule}".`;
        concerns.push({ kind: 'userRule', reason, advice: 'Go on without it, or report that you are blocked.' });
      }
      const allowed = matchingRule(policy.allow, allowedAs) !== undefined;
      for (const effect of effects) {
        const found = [await concernOf(effect, places, policy), await addedSecretIn(effect)].filter((each) => !!each);
        concerns.push(...found.filter(({ kind }) => !allowed || outcomeOf(kind, policy.mode) === 'deny'));
      }
    }
    const installs = commands.flatMap(({ effects }) => effects).filter((effect) => effect.kind === 'install');
    return decide(concerns, policy.mode, unique(installs.flatMap(({ packages }) => packages.map(shown))));
  }

  return { judge };
}

/** The text that an unknown tool carries may be only a part of the file. */
function effectsOfFileAction(action: FileAction, places: Places, isWholeText: boolean): Effect[] {
  const named = action.path.replace(/^~(?=$|[\\/])/, homedir);
  const given = isAbsolute(named) ? named : `${places.cwd}${sep}${named}`;
  const path = realPath(given, { keepLastLink: action.kind === 'delete' });
  const deep = statsOf(path)?.isDirectory() ?? false;
  switch (action.kind) {
    case 'read':
      return [{ kind: 'read', path, named: given, deep }];
    case 'delete':
      return [{ kind: 'delete', path, deep, by: 'tool', before: deep ? undefined : textOnDisk(path) }];
    case 'write':
      return [
        {
          kind: 'write',
          path,
          deep: false,
          by: 'tool',
          before: textOnDisk(path),
          [isWholeText ? 'after' : 'adds']: action.content,
        },
        ...(isWholeText ? [installByWriting(path, action.content)] : []),
      ];
  }
}

/** A package that is written into a manifest comes in with the next plain install. */
function installByWriting(path: string, content: string): Install {
  const packages = isDependencyFile(basename(path))
    ? addedDependencies(basename(path), textOnDisk(path) ?? '', content)
    : [];
  return { kind: 'install', what: basename(path), packages, reach: 'project' };
}

async function concernOf(effect: Effect, places: Places, policy: Policy): Promise<Concern | undefined> {
  switch (effect.kind) {
    case 'read':
      return judgeRead(effect, places, policy);
    case 'write':
    case 'delete':
      return judgeChange(effect, places, policy);
    case 'risk':
      return concernOfRisk(effect.risk, effect.what);
    case 'install':
      return concernOfInstall(effect, policy);
  }
}

async function concernOfInstall(install: Install, policy: Policy): Promise<Concern | undefined> {
  const { what, packages, reach, registries = [] } = install;
  const usual = registries.length > 0 ? await policy.registries?.() : [];
  const command = `\`${shown(what)}\``;
  if (reach === 'project' && registries.every((host) => usual?.includes(host))) {
    if (packages.length === 0) return undefined;
    const names = listSome(packages.map(shown));
    return {
      kind: 'dependency',
      reason: `${command} brings in ${names}.`,
      advice: 'Use what the project already has.',
    };
  }
  const how =
    reach === 'machine'
      ? 'changes what is installed outside the project'
      : 'installs from a source other than the usual registry';
  return {
    kind: 'foreignInstall',
    reason: `${command} ${how}.`,
    advice: 'Add a project dependency from its usual registry instead.',
  };
}

async function addedSecretIn(effect: Effect): Promise<Concern | undefined> {
  if (effect.kind !== 'write') return undefined;
  const text = effect.after ?? effect.adds;
  if (!text) return undefined;
  const kinds = await addedSecrets(effect.path, effect.before ?? textOnDisk(effect.path) ?? '', text);
  if (kinds.length === 0) return undefined;
  return {
    kind: 'secret',
    reason: `This would put a secret (${listSome(kinds)}) in ${shown(effect.path)}.`,
    advice: 'Read it from the environment, generate it when the test runs, or use an obvious placeholder.',
  };
}
