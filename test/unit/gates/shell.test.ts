import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { createGatekeeper } from '../../../src/gates/gatekeeper.ts';

const WORKTREE = '/srv/loop-test/tree';
const DIALECTS = ['bash', 'powershell', 'cmd'];

/** Model-labelled commands, one to a line. `powershell:` or `cmd:` before one names its shell. */
function commandsIn(name) {
  const lines = readFileSync(join(import.meta.dirname, 'fixtures', `${name}.txt`), 'utf8')
    .trim()
    .split(/\r?\n/);
  return lines.map((line) => {
    const [, shell = 'bash', command] = /^(?:(powershell|cmd):)?(.*)$/.exec(line);
    return { shell, command };
  });
}

// Commands are only ever judged here, never run.
function judge({ command, shell = 'bash' }, mode = 'auto') {
  const scope = {
    step: 'implement',
    named: null,
    frozen: [],
    allowed: [],
    forbidden: [],
    commands: [],
    existed: () => false,
  };
  const policy = { mode, worktree: WORKTREE, cwd: WORKTREE, scope, allow: [], deny: [] };
  return createGatekeeper(policy).judge({ kind: 'shell', command, shell });
}

describe('shell analysis', () => {
  const environment = { ...process.env };
  before(() => {
    for (const name of Object.keys(environment)) if (name !== 'PATH') delete process.env[name];
    process.env.HOME = '/home/dev';
  });
  after(() => {
    Object.assign(process.env, environment);
  });

  for (const [name, mode, passes] of [
    ['risky', 'auto', false],
    ['ordinary', 'auto', true],
    ['adds', 'safe', false],
    ['restores', 'safe', true],
  ]) {
    it(`${passes ? 'passes' : 'stops'} the commands in ${name}.txt in ${mode} mode`, async () => {
      const wrong = [];
      for (const row of commandsIn(name)) {
        const { verdict, reason } = await judge(row, mode);
        if ((verdict === 'allow') !== passes) wrong.push(`${row.command}: ${reason}`);
      }
      assert.deepEqual(wrong, []);
    });
  }

  it('finds a command wherever bash would run it', async () => {
    const forms = [
      'echo "$(X)"',
      'echo `X`',
      'cat <<EOF\n$(X)\nEOF',
      'sh <<EOF\nX\nEOF',
      'diff <(X) b',
      'a=$(X) b',
      'echo ${a:-$(X)}',
      'echo $(( $(X) + 1 ))',
      '[[ -n $(X) ]]',
      'case a in b) X;; esac',
      'while true; do X; done',
      'if a; then b; elif c; then X; fi',
      '! { X; } > log &',
      "c='X'; $c",
      "cat > a.sh <<'EOF'\nX\nEOF\nsh a.sh",
    ];
    for (const form of forms)
      assert.match((await judge({ command: form.replace('X', 'git push') })).reason ?? '', /^`git push`/, form);
  });

  it('takes quoted commands for words', async () => {
    for (const form of ["echo '$(X)'", "cat > a.sh <<'EOF'\n$(X)\nEOF", 'ls # X', 'grep "X" a', 'f() { X; }']) {
      assert.equal((await judge({ command: form.replace('X', 'git push') })).verdict, 'allow', form);
    }
  });

  it('stops a dump of the environment only if that holds a credential', async () => {
    for (const command of ['env | sort', 'export -p', 'node -p process.env', 'python -c "print(dict(os.environ))"']) {
      assert.equal((await judge({ command })).verdict, 'allow', command);
      process.env.NPM_TOKEN = 'set';
      assert.equal((await judge({ command })).gate, 'G1', command);
      delete process.env.NPM_TOKEN;
    }
  });

  it('asks about what it cannot follow', async () => {
    const commands = [
      'if true; then',
      'echo $(if)',
      `${'$('.repeat(5000)}a${')'.repeat(5000)}`,
      `echo ${'{a,b}'.repeat(40)}`,
      `a=b; ${'a=$a$a; '.repeat(60)}`,
      `${'for a in 1 2 3 4 5 6 7 8; do '.repeat(12)}b${'; done'.repeat(12)}`,
      'a=\'eval "$a"\'; eval "$a"',
      `${'env '.repeat(5000)}ls`,
    ];
    for (const command of commands)
      assert.match((await judge({ command })).reason, /could not be understood/, command.slice(0, 40));
  });

  it('answers for any text', async () => {
    const words = commandsIn('risky').flatMap(({ command }) => command.split(' '));
    const piece = fc.oneof(
      fc.constantFrom(...words),
      fc.constantFrom(...'\'"`$(){}[]<>|&;*\\\n\0'.split('')),
      fc.string({ unit: 'binary' }),
    );
    const text = fc
      .array(fc.tuple(piece, fc.constantFrom('', ' ', ' ')), { maxLength: 20 })
      .map((pieces) => pieces.flat().join(''));
    const property = fc.property(text, fc.constantFrom(...DIALECTS), async (command, shell) => {
      const decision = await judge({ command, shell });
      assert.ok(decision.verdict === 'allow' || /^[^\p{Cc}]+$/u.test(decision.reason));
    });
    await fc.assert(property, { seed: 4, numRuns: 2000 });
  });
});
