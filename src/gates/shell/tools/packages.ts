import { isAmong, parseArguments } from '../arguments.ts';
import type { Tool, Tools } from '../call.ts';
import type { RiskTable } from '../phrases.ts';
import { addPackages } from './installs.ts';
import { judgeTaskName } from './tasks.ts';
import { judgeByArguments } from './unknown-programs.ts';

const CHANGES =
  'install|reinstall|uninstall|remove|purge|erase|upgrade|update|autoremove|dist-upgrade|full-upgrade|add|del|in|rm';

export const PACKAGE_RISKS: RiskTable = {
  machineInstall: [
    [
      'apt apt-get aptitude yum dnf microdnf zypper apk snap flatpak port pkg pkg_add choco winget scoop mas',
      CHANGES,
      'build-dep|groupinstall',
    ],
    ['brew', CHANGES, 'link|unlink|tap|untap|cleanup|bundle'],
    ['pacman yay paru', '-S|-Sy|-Syu|-sy|-syu|-R|-rs|-rns|-U'],
    ['dpkg rpm', '-i|-r|-P|-U|-e|--install|--remove|--purge'],
    [
      'nix-env emerge add-apt-repository apt-key easy_install cpan cpanm installer msiexec install-module update-module uninstall-module install-package uninstall-package',
    ],
    ['nix', 'profile install|remove|upgrade'],
    ['pipx', 'install|uninstall*|inject|upgrade*|reinstall*|ensurepath'],
    ['uv', 'tool|python install|uninstall|upgrade|update-shell', 'self update'],
    ['poetry pdm', 'self add|update|remove'],
    ['pixi composer', 'global install|require|remove|update', 'self-update'],
    ['gem', 'install|i|uninstall|update|cleanup|pristine'],
    ['cargo', 'install|uninstall|binstall !--list'],
    [
      'rustup',
      'install|update|default|uninstall',
      'toolchain|component|target|self add|install|remove|uninstall|update',
    ],
    [
      'nvm fnm n volta pyenv rbenv rvm asdf sdk ghcup goenv tfenv',
      'install|uninstall|global|default|alias',
      'plugin add',
    ],
    ['mise', 'use -g|--global', 'install *'],
    ['corepack', 'enable|disable', 'install -g|--global', 'prepare --activate'],
    ['npm pnpm yarn bun', 'link !*/*', 'self-update', 'rebuild|audit|dedupe|prune|unlink -g|--global'],
    ['bun deno', 'upgrade'],
    ['dotnet', 'tool install|update|uninstall -g|--global', 'workload|new install|update|uninstall'],
    ['playwright', 'install --with-deps', 'install-deps'],
    ['luarocks opam cabal stack vcpkg', 'install *'],
    ['dart flutter', 'pub global activate'],
    ['code cursor', '--install-extension|--uninstall-extension'],
    ['gh helm krew', 'extension|plugin install'],
    ['gcloud', 'components install|update'],
    ['stack', 'install|upgrade'],
    ['flutter', 'upgrade|downgrade', 'channel *'],
    ['sdkmanager', '!--list !--list_installed !--version'],
    ['softwareupdate xcode-select', '-i|--install'],
    ['ipykernel', 'install !--sys-prefix !--prefix'],
    ['jupyter', 'kernelspec install|remove|uninstall !--sys-prefix'],
    ['setup.py', 'install|develop --user'],
  ],
  system: [
    ['npm pnpm yarn', 'config set|delete|edit !--location=project', 'set * *', 'cache clean|clear', 'store prune'],
    ['pip poetry conda', 'config set|unset', 'config * * !--local !--list !get !list'],
    ['conda mamba', 'init|clean'],
    ['bun', 'pm cache rm'],
    ['bundle', 'clean --force'],
    ['cargo', 'cache -a|-r|--autoclean|--remove-dir'],
    ['pip uv poetry composer pod', 'cache purge|clean|clear', 'clear-cache'],
    ['pnpm', 'setup'],
    [
      'dotnet',
      'nuget add|remove|update|disable source !--configfile',
      'nuget locals --clear|-c',
      'dev-certs --trust|-t|--clean !--check',
      'user-secrets set|remove|clear',
    ],
    ['go', 'env -w|-u', 'clean -modcache'],
    ['composer bundle', 'config --global|-g'],
    ['rustup', 'override set'],
  ],
};

export const PACKAGE_TOOLS: Tools = {
  cargo: (call) => {
    adder(
      'add',
      '-p -F --package --features --rename --path --git --branch --tag --rev --target --manifest-path',
    )(call);
    judgeByArguments(call);
  },
  go: (call) => {
    const args = parseArguments(call.args, '-C -o -tags -ldflags');
    const [verb, ...rest] = args.operands;
    const modules = rest.filter((name) => /^[\w-]+(\.[\w-]+)+\//.test(name));
    if (verb === 'get' || (verb === 'install' && modules.length > 0))
      addPackages(call, modules, args, verb === 'install');
    if (verb === 'run' && rest[0]?.includes('@')) addPackages(call, rest.slice(0, 1), args);
    judgeByArguments(call);
  },
  'bundle bundler': (call) => {
    if (call.args[0] === 'exec') call.run(call.args.slice(1));
    else adder('add', '-v -g --version --group --source --git --branch')(call);
  },
  composer: (call) => {
    adder('require|create-project', '-d --working-dir')(call);
    const [verb, name = ''] = parseArguments(call.args).operands;
    if (isAmong('run run-script', verb)) judgeTaskName(call, name, call.args);
  },
  dotnet: (call) => {
    const args = parseArguments(call.args, '-v -s -f --version --source --framework --project');
    const { operands } = args;
    if (operands[0] === 'ef' && operands[1] === 'database') call.run(['dotnet-ef', ...call.args.slice(1)]);
    const adds = operands.includes('package') && operands.includes('add');
    if (adds || (operands[0] === 'tool' && operands[1] === 'install')) addPackages(call, operands.slice(-1), args);
    judgeByArguments(call);
  },
  'dart flutter swift': (call) => {
    const args = parseArguments(call.args, '--from --branch');
    const [group, verb, ...names] = args.operands;
    if (isAmong('pub package', group) && isAmong('add add-dependency', verb)) addPackages(call, names, args);
  },
  'jsr ng astro': adder('add', ''),
  'expo elm typesync': adder('install', ''),
};

/** A program whose subcommand, one of `verbs`, adds the packages that follow it. */
function adder(verbs: string, valued: string): Tool {
  return (call) => {
    const args = parseArguments(
      call.args.filter((arg) => !arg.startsWith('+')),
      valued,
    );
    const [verb = '', ...names] = args.operands;
    if (verbs.split('|').includes(verb) && !args.has('--help --dry-run --path')) addPackages(call, names, args);
  };
}
