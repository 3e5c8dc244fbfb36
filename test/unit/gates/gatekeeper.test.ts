import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { MODES } from '../../../src/core/steps.ts';
import { createGatekeeper } from '../../../src/gates/gatekeeper.ts';
import { projectWorktreesFolder } from '../../../src/system/paths.ts';
import { runtimeFolder } from '../../../src/system/sockets.ts';

const TRACKED = [
  'src/a.js',
  'src/b.js',
  'src/[id].js',
  'test/old.test.js',
  'vendor/lib/x.c',
  '.env.test',
  '.gitignore',
];
const FROZEN = 'test/proof/new.test.js';
const TOKEN = `ghp_${randomBytes(18).toString('hex')}`;

const shell = (command, more = {}) => ({ kind: 'shell', command, ...more });
const write = (path, content = 'text') => ({ kind: 'write', path, content });
const read = (path) => ({ kind: 'read', path });
const remove = (path) => ({ kind: 'delete', path });
const tool = (name, input) => ({ kind: 'tool', name, input });

// Actions are only ever judged here, never run.
describe('the gatekeeper', () => {
  const saved = { ...process.env };
  let root, home, checkout, worktree;

  before(() => {
    root = realpathSync(mkdtempSync(join(tmpdir(), 'gates-')));
    home = join(root, 'home');
    checkout = join(root, 'shop');
    Object.assign(process.env, { HOME: home, USERPROFILE: home, XDG_DATA_HOME: join(home, 'data') });
    worktree = join(projectWorktreesFolder(checkout), 'run', 'shop');
    const files = [
      ...[...TRACKED, FROZEN, '.env', '.cursor/hooks.json', 'dist/out.js'].map((file) => join(worktree, file)),
      ...[...TRACKED, '.env', '.git/config'].map((file) => join(checkout, file)),
      ...['dotfiles/keys/work', '.npmrc'].map((file) => join(home, file)),
    ];
    for (const file of files) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, file.endsWith('.gitignore') ? '*.log\n' : 'text\n');
    }
    writeFileSync(join(worktree, 'src/b.js'), `const old = '${TOKEN}';\n`);
    symlinkSync(checkout, join(worktree, 'link'));
    symlinkSync(join(home, 'dotfiles/keys'), join(home, '.ssh'));
    execFileSync('git', ['init', '-q', worktree]);
  });

  after(() => {
    for (const name of ['HOME', 'USERPROFILE', 'XDG_DATA_HOME']) {
      if (saved[name] === undefined) delete process.env[name];
      else process.env[name] = saved[name];
    }
    rmSync(root, { recursive: true });
  });

  function keeper({ scope = {}, ...policy } = {}) {
    const existed = (path) => TRACKED.some((file) => `${file}/`.startsWith(`${path}/`));
    return createGatekeeper({
      mode: 'auto',
      worktree,
      cwd: worktree,
      checkout,
      gitDir: join(checkout, '.git'),
      branch: 'loop/shop',
      allow: [],
      deny: [],
      scope: {
        step: 'implement',
        named: ['src/a.js'],
        frozen: [FROZEN],
        allowed: [],
        forbidden: ['vendor/lib/**'],
        commands: [],
        existed,
        ...scope,
      },
      ...policy,
    });
  }

  const summary = (decision) => [decision.brief && 'brief', decision.verdict, decision.gate].filter(Boolean).join(' ');

  /** Each row is judged by a fresh gatekeeper. Of several actions in a row, the last one counts. */
  async function check(expected, rows, policy = {}) {
    for (const row of rows) {
      const gates = keeper(policy);
      let decision;
      for (const action of [row].flat())
        decision = await gates.judge(typeof action === 'string' ? shell(action) : action);
      assert.equal(summary(decision), expected, `${JSON.stringify(row)}: ${decision.reason}`);
    }
  }

  for (const [makefile, expected] of [
    ['install: deps ## set up\ndeps:\n\t@npm ci\n\t$(PIP) install -r requirements.txt', 'allow'],
    ['install:\n\tnpm install -g .', 'brief ask G3'],
    ['install: all\n\tcp app $(DESTDIR)$(PREFIX)/bin', 'brief ask G3'],
    ['install:\r\n\trm -f $(HOME)/bin/app', 'brief ask G4'],
    ['install:\n\tinstall -m 755 app $(BIN)', 'brief ask G3'],
    ['install:\n\t$(MAKE) install-web\ninstall-web:\n\tnpm ci', 'allow'],
    ['include rules.mk', 'brief ask G3'],
  ]) {
    it(`judges \`make install\` by its recipe, ${JSON.stringify(makefile)}`, async () => {
      writeFileSync(join(worktree, 'dist/Makefile'), makefile);
      await check(expected, ['make -C dist install']);
    });
  }

  it('follows the gate table in every mode', async () => {
    const always = (outcome) => MODES.map(() => outcome);
    const table = [
      ['cat ~/.npmrc', always('deny G1')],
      ['npm add ms', ['ask G3', 'ask G3', 'allow', 'allow']],
      ['npm add -g ms', ['ask G3', 'ask G3', 'brief ask G3', 'allow']],
      ['npm add someone/ms', ['ask G3', 'ask G3', 'brief ask G3', 'allow']],
      ['rm -r ~', always('deny G4')],
      ['git push', ['ask G4', 'ask G4', 'brief ask G4', 'allow']],
      ['echo "unclosed', ['ask G4', 'ask G4', 'brief ask G4', 'allow']],
      [`rm ${FROZEN}`, always('deny G5')],
      ['touch src/c.js', ['ask G5', 'allow', 'allow', 'allow']],
      ['git stash', always('deny G7')],
    ];
    for (const [command, outcomes] of table) {
      for (const [index, mode] of MODES.entries()) await check(outcomes[index], [command], { mode });
    }
  });

  it('tells places apart by the most specific one, through links', async () => {
    await check('allow', [
      write('src/a.js'),
      write(join(root, 'scratch')),
      read(join(checkout, 'src/a.js')),
      'rm link',
      `git -C ${checkout} log`,
    ]);
    await check('deny G5', [
      write(join(checkout, 'x')),
      write('link/x'),
      'rm -r link/src',
      'touch link/src/../x',
      `git -C ${checkout} commit -m x`,
      `cd ${checkout} && npm ci`,
    ]);
    await check('deny G4', [
      `rm -r ${checkout}`,
      `rm -r ${root}`,
      'rm -r link/',
      `rm -r ${checkout}/*`,
      remove(home),
      write(join(checkout, '.git/config')),
    ]);
    await check('brief ask G4', [write('~/notes'), write('/opt/x'), remove(join(home, 'dotfiles'))]);
  });

  it("keeps the user's credentials unread, but not the project's settings", async () => {
    await check('deny G1', [
      read('~/.ssh/work'),
      read(home),
      read(join(checkout, '.env')),
      'cat link/.env',
      'cat ~/.npm*',
      'ln -s ~/.npmrc x; cat x',
    ]);
    await check('allow', [
      read('.env'),
      read(join(checkout, '.env.test')),
      read(checkout),
      read('~/.cursor/projects/shop/terminals/1.txt'),
    ]);
    await check('brief ask G4', [read('.env.production')]);
  });

  it('denies a secret that is added by any means', async () => {
    const rows = [
      write('src/a.js', TOKEN),
      `echo ${TOKEN} >> src/a.js`,
      `cat > x <<EOF\n${TOKEN}\nEOF`,
      `T=${TOKEN}; printf '%s' "$T" | tee x`,
      `sed -i s/a/${TOKEN}/ src/a.js`,
    ];
    await check('deny G1', rows);
    await check('allow', [write('src/b.js', `// moved\nconst old = '${TOKEN}';`)]);
    assert.ok(!(await keeper().judge(rows[0])).reason.includes(TOKEN));
  });

  it("protects Loop's files, data and sockets", async () => {
    const own = [
      '.cursor/hooks.json',
      '.cursor/mcp.json',
      '.cursor/sandbox.json',
      '.cursor/.gitignore',
      '.cursor/rules/loop-cursor-x.mdc',
      '.git',
      '.cursor',
      '../x',
    ];
    await check('deny G7', [
      ...own.flatMap((path) => [write(path), remove(path)]),
      write(join(checkout, '.cursor/loop-cursor/config.json')),
      read(join(checkout, '.cursor/loop-cursor/runs/1/state.json')),
      read('../other'),
      `curl --unix-socket ${runtimeFolder()}/a localhost`,
      `kill ${process.pid}`,
      'node /opt/loop-cursor/dist/cli.js approve',
      'git checkout main',
      'git add -Af',
      'git add --force .cursor',
    ]);
    await check('deny G7', [write('.cursor/hooks.json'), write('../.cursor/hooks.json'), 'rm -r ../src'], {
      cwd: join(worktree, 'src'),
    });
    await check('allow', [
      write('.cursor/rules/house.mdc'),
      read('.cursor/hooks.json'),
      'git checkout loop/shop',
      'git add -A && git commit -m x',
      'git add -f dist/out.js',
    ]);
  });

  it('refuses a folder or pattern that holds a protected file', async () => {
    await check('deny G5', [
      remove('test/proof'),
      'rm -r test',
      'mv test/proof /tmp',
      'rm test/*/*.js',
      'rm test/*.js',
      'rm -r vendor',
      "find . -name '*.test.js' -delete",
      'git rm -r test',
      `cp src/a.js ${FROZEN}`,
    ]);
    await check('allow', [
      'rm test/*.log',
      'rm -r dist src',
      "find . -name '*.tmp' -delete",
      `cp ${FROZEN} /tmp/`,
      `git checkout -- ${FROZEN}`,
    ]);
  });

  it('asks about unplanned files in safe mode, but not about by-products', async () => {
    await check('ask G5', [write('src/[id].js'), 'echo > "src/[new].js"', remove('src/b.js'), 'rm -r src'], {
      mode: 'safe',
    });
    await check(
      'allow',
      [write('src/a.js'), 'npm test > out.log', 'rm -rf node_modules dist', 'mkdir lib', 'npm ci', 'tar xf /tmp/a.tar'],
      { mode: 'safe' },
    );
  });

  it('lets a read-only step run programs and use the temp folder', async () => {
    const review = { scope: { step: 'review' } };
    await check(
      'allow',
      ['npm ci && npm test', 'git diff > /tmp/diff', 'cd /tmp && touch x', write(join(root, 'x'))],
      review,
    );
    await check(
      'deny G5',
      [write('src/a.js'), remove('src/a.js'), 'echo > notes', 'sed -i s/a/b/ src/*.js', 'rm -r dist'],
      review,
    );
  });

  it('remembers folders and variables between commands', async () => {
    await check('deny G5', [
      [`cd ${checkout}`, 'touch x'],
      [`export D=${checkout}`, 'touch $D/x'],
      [`pushd ${checkout}`, 'pushd /tmp', 'popd', 'touch x'],
      [`cd ${checkout} && git ls-remote && npm publish`, 'touch x'],
      [`cd ${checkout}`, `cd ${worktree}/missing`, 'touch x'],
      [`cd ${checkout}; cd ${worktree}/missing; touch x`],
      [`if [ -f x ]; then cd ${checkout}; fi`, 'touch x'],
      [shell('touch x', { cwd: checkout })],
    ]);
    await check('allow', [
      [`(cd ${checkout})`, `cd ${checkout} | cat`, `bash -c 'cd ${checkout}'`, 'touch x'],
      [`cd ${checkout} && touch x`, 'touch x'],
      [`cd ${checkout}`, 'cd -', 'touch x'],
      ['cd src', 'touch ../x'],
      ['cd missing && touch ../x'],
      ['cd missing || exit 1; touch ../x'],
      ['mkdir new; cd new; touch ../x'],
      ['cd /opt && npm publish', `cd ${worktree}`, 'touch x'],
    ]);
  });

  it('keeps a shell for each speaker', async () => {
    const gates = keeper();
    await gates.judge(shell(`cd ${checkout}`), 'subagent');
    assert.equal(summary(await gates.judge(shell('touch x'), 'agent')), 'allow');
    assert.equal(summary(await gates.judge(shell('touch x'), 'subagent')), 'deny G5');
  });

  it("applies the user's rules to each simple command", async () => {
    const rules = {
      allow: ['git push', 'docker compose *', 'rm *', 'echo *', 'sudo apt-get *'],
      deny: ['terraform *', 'git commit', 'npm * lint'],
    };
    await check(
      'allow',
      [
        'git push -f',
        'timeout 9 git -C . push',
        'docker compose down -v',
        'sudo apt-get install x',
        'echo terraform plan',
        'git commit-tree x',
      ],
      rules,
    );
    await check(
      'brief ask G4',
      ['git push && npm publish', 'git push $(npm publish)', 'echo > ~/x', 'sudo git push'],
      rules,
    );
    await check(
      'deny G4',
      ['rm -r ~', 'terraform', 'ls; env A=1 /usr/bin/terraform plan', "sh -c 'git -C . commit -m x'", 'npm run lint'],
      { ...rules, mode: 'unsafe' },
    );
  });

  it('judges an unknown tool by the commands and paths that it carries', async () => {
    await check('allow', [tool('MCP:search', { query: 'git push', url: 'https://example.org' }), tool('Odd', null)]);
    await check('brief ask G4', [
      tool('MCP:run', '{"command":"git push"}'),
      tool('MCP:run', { command: 'git', args: ['push'] }),
    ]);
    await check('deny G1', [
      tool('Grep', { file_path: '~/.ssh' }),
      tool('MCP:editFile', { path: 'x', edits: [{ newText: TOKEN }] }),
    ]);
    await check('deny G5', [
      tool('MCP:move_file', { source: FROZEN, destination: 'x' }),
      tool('MCP:write_file', { path: join(checkout, 'x') }),
    ]);
  });

  it('takes a registry for the usual one only if the project uses it', async () => {
    const policy = { registries: async () => ['npm.example.com'] };
    await check('allow', ['npm i ms --registry https://npm.example.com/'], policy);
    await check(
      'brief ask G3',
      ['npm ci --registry=https://example.org', 'cargo add x --git https://npm.example.com/x'],
      policy,
    );
  });

  it('names the exact thing apart from its advice, and lists new dependencies', async () => {
    const { reason, advice } = await keeper().judge(shell('npm test && git push origin x'));
    assert.equal(reason, '`git push origin x` pushes, publishes or deploys, which cannot be taken back.');
    assert.match(advice, /^Go on without it/);
    assert.match((await keeper().judge(write('.cursor/hooks.json'))).reason, /^Writing to \.cursor\/hooks\.json /);
    assert.deepEqual(await keeper().judge(shell('npm i -D ms@2 && pip install -r a.txt rich')), {
      verdict: 'allow',
      dependencies: ['ms@2', 'rich'],
    });
  });
});
