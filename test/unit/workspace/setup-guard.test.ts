import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Repository } from '../../../src/workspace/repository.ts';
import { guardSetup, undoEndedSetups } from '../../../src/workspace/setup-guard.ts';
import { posixOnly, project, useSandbox } from './project.ts';

describe('the guard around setup', () => {
  useSandbox();

  async function open() {
    const user = project({});
    const config = `${user.read('.git/config')}# mine\n[alias]\n  st   =  status\n`;
    user.write({ '.git/config': config, '.git/hooks/pre-commit': { script: 'mine' } });
    const shared = () => [user.read('.git/config'), user.files('.git/hooks/')];
    return { user, shared, before: shared(), repository: await Repository.open(user.path, 'run') };
  }

  posixOnly('undoes config and hooks byte for byte', async () => {
    const { user, repository, shared, before } = await open();
    const result = await guardSetup(repository, async () => {
      user.git('config', 'core.hooksPath', '.husky');
      user.git('config', '--unset', 'alias.st');
      user.write({ '.git/hooks/pre-commit': { link: 'x' }, '.git/hooks/tool/run': 'x' });
      return 7;
    });
    const undone = ['config alias.st', 'config core.hookspath', 'hooks/pre-commit', 'hooks/tool/run'];
    assert.deepEqual([result, shared()], [{ value: 7, undone }, before]);
    assert.equal(statSync(join(user.path, '.git/hooks/pre-commit')).mode & 0o100, 0o100);
  });

  it('undoes a setup that fails, and one that breaks the config', async () => {
    const { user, repository, shared, before } = await open();
    const setup = async () => {
      user.write({ '.git/config': '[broken', '.git/hooks': null });
      throw new Error('Setup failed');
    };
    await assert.rejects(guardSetup(repository, setup), /Setup failed/);
    assert.deepEqual(shared(), before);
  });

  it('keeps a branch that the user tracks meanwhile', async () => {
    const { user, repository, before } = await open();
    await guardSetup(repository, async () => {
      user.git('config', 'core.hooksPath', '.husky');
      user.git('config', 'branch.mine.remote', 'origin');
    });
    assert.equal(user.read('.git/config'), `${before[0]}[branch "mine"]\n\tremote = origin\n`);
  });

  it('undoes setups that overlap, when the last has ended', async () => {
    const { user, repository, shared, before } = await open();
    const start = async (value) => {
      const [started, ended] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
      const guarded = guardSetup(repository, () => {
        user.git('config', 'core.hooksPath', value);
        started.resolve();
        return ended.promise;
      });
      await started.promise;
      return () => {
        ended.resolve();
        return guarded;
      };
    };
    const [endFirst, endSecond] = [await start('first'), await start('second')];
    await endFirst();
    assert.equal(user.git('config', 'core.hooksPath'), 'second');
    await endSecond();
    assert.deepEqual(shared(), before);
  });

  /** Kills the owner `afterMs` past its setup's writes. With 0, the watcher has had no turn. */
  function killInSetup(user, afterMs) {
    const source = (name) => JSON.stringify(new URL(`../../../src/workspace/${name}.ts`, import.meta.url));
    const script = `
      import { execSync } from 'node:child_process';
      import { writeFileSync } from 'node:fs';
      import { setTimeout } from 'node:timers/promises';
      import { Repository } from ${source('repository')};
      import { guardSetup } from ${source('setup-guard')};
      await guardSetup(await Repository.open('.', 'run'), async () => {
        for (const key of ['setup.a', 'setup.b']) execSync('git config ' + key + ' setup');
        for (const name of ['a', 'b']) writeFileSync('.git/hooks/' + name, 'setup');
        if (${afterMs}) await setTimeout(${afterMs});
        process.kill(process.pid, 'SIGKILL');
      });`;
    return once(spawn(process.execPath, ['--input-type=module', '-e', script], { cwd: user.path }), 'exit');
  }

  it('undoes what setup wrote in the instant before a kill', async () => {
    const { user, repository, shared, before } = await open();
    await killInSetup(user, 0);
    await undoEndedSetups(repository);
    assert.deepEqual(shared(), before);
  });

  it("undoes a killed owner's setup, and none of the user's later edits", async () => {
    const { user, repository } = await open();
    await killInSetup(user, 200);
    await sleep(1100);
    user.git('config', 'setup.b', 'mine');
    user.git('config', 'setup.c', 'mine');
    user.write({ '.git/hooks/b': 'mine' });

    assert.deepEqual(await undoEndedSetups(repository), ['config setup.a', 'hooks/a']);
    assert.equal(user.git('config', '--get-regexp', '^setup'), 'setup.b mine\nsetup.c mine');
    assert.deepEqual([user.read('.git/hooks/a'), user.read('.git/hooks/b')], [null, 'mine']);
    assert.deepEqual(await undoEndedSetups(repository), []);
  });
});
