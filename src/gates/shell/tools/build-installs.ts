import { rulesOf } from '../../makefile.ts';
import { isAmong, parseArguments } from '../arguments.ts';
import type { Call, Tools } from '../call.ts';
import { textOnDisk } from '../real-path.ts';
import { writeInto } from './archives.ts';

const INSTALL_TARGET = /^(un)?install([-/]strip)?$/;
const PREFIX = /^(?:--prefix|--destdir|--install-prefix|-DCMAKE_INSTALL_PREFIX(?::PATH)?|DESTDIR|PREFIX|prefix)=(.+)/;
const PREFIX_FLAGS = '--prefix --destdir --install-prefix';
/** Kept among the shell's variables, under a name that no variable can have. */
const CONFIGURED = 'configured prefix';
const INSTALLS_UNDER_PREFIX = /\$\{\w*(prefix|destdir|bindir|libdir)|^(cp|install|ln|mv|\$\{INSTALL\w*\}) .*\$/im;

/** A build system's `install` copies into the system's folders, unless it is told of another. */
export const BUILD_INSTALL_TOOLS: Tools = {
  configure: notePrefix,
  cmake: (call) => {
    const args = parseArguments(call.args, '-t --target');
    if (args.has('--install') || args.values('-t --target').some(isInstall)) install(call);
    else notePrefix(call);
  },
  meson: (call) => (call.args[0] === 'install' ? install(call) : notePrefix(call)),
  ninja: (call) => {
    if (!call.args.includes('-n') && parseArguments(call.args, '-C').operands.some(isInstall)) install(call);
  },
  'make gmake': (call) => {
    const args = parseArguments(call.args, '-C -f --directory --file');
    const target = args.operands.find((name) => /^(un)?install\b/.test(name));
    if (!target || args.has('-n --dry-run --just-print')) return;
    const folder = args.value('-C --directory') ?? '.';
    const recipe = recipeOf(target, textOnDisk(call.resolve(`${folder}/${args.value('-f --file') ?? 'Makefile'}`)));
    // In many projects the target only fetches dependencies.
    if (recipe && !INSTALLS_UNDER_PREFIX.test(recipe)) {
      call.run(['sh', '-c', recipe], { cwd: call.resolve(folder), environment: { MAKE: 'make' } });
    } else if (recipe || isInstall(target) || prefixesOf(call).length > 0) {
      install(call);
    }
  },
};

function isInstall(target: string): boolean {
  return INSTALL_TARGET.test(target);
}

function prefixesOf({ args }: Call): string[] {
  return args.flatMap((arg, index) => (isAmong(PREFIX_FLAGS, args[index - 1]) ? arg : (PREFIX.exec(arg)?.[1] ?? [])));
}

function notePrefix(call: Call): void {
  const prefixes = prefixesOf(call).map((prefix) => call.resolve(prefix));
  if (prefixes.length > 0) call.shell.state.variables.set(CONFIGURED, prefixes);
}

function install(call: Call): void {
  const staging = call.args.findLast((arg) => arg.startsWith('DESTDIR='))?.slice('DESTDIR='.length);
  const folder =
    staging ||
    call.variable('DESTDIR') ||
    (prefixesOf(call).at(-1) ?? call.variable('PREFIX') ?? call.variable(CONFIGURED));
  if (folder) writeInto(call, folder);
  else call.install([], 'machine');
}

/** What a target and those that it needs run, as a script. Undefined if the Makefile does not say. */
function recipeOf(target: string, makefile: string | null | undefined): string | undefined {
  const rules = rulesOf(makefile ?? '');
  const reached = new Set([target]);
  const recipes: string[] = [];
  for (const name of reached) {
    for (const rule of rules.filter((each) => each.target === name)) {
      for (const needed of rule.needs) reached.add(needed);
      recipes.push(rule.recipe);
    }
  }
  const script = recipes.join('').replace(/^\t[@+-]*/gm, '');
  return script.trim()
    ? script.replace(/\$\$|\$\((\w+)\)/g, (_, name?: string) => (name ? `\${${name}}` : '$'))
    : undefined;
}
