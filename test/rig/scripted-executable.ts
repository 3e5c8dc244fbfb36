import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { scenario, World } from './world.ts';

/** All that the executable does: it hands its prompt to the test, and prints what comes back. */
const RELAY = `import { text } from 'node:stream/consumers';
const body = JSON.stringify({ prompt: await text(process.stdin), cwd: process.cwd() });
const { reply, code } = await (await fetch(process.argv[2], { method: 'POST', body })).json();
(code ? process.stderr : process.stdout).write(reply, () => process.exit(code));`;

/** A scenario in which the world's model plays a command-line agent, where no hook stands in its way. */
export function commandScenario(name: string, play: (world: World) => unknown): Mocha.Test {
  return scenario(name, async (w) => {
    const errors = [];
    const server = createServer((request, response) => {
      void json(request)
        .then((call) => answer(w, call))
        .catch((error) => ({ reply: `${errors.push(error)}`, code: 1 }))
        .then((result) => response.end(JSON.stringify(result)));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    w.write({ 'agent.mjs': RELAY }, w.root);
    w.env.LOOP_CURSOR_AGENT = 'command';
    w.env.LOOP_CURSOR_AGENT_COMMAND = `node '${w.root}/agent.mjs' http://127.0.0.1:${server.address().port}`;
    const { goal } = World.prototype;
    let trusted;
    w.goal = async (...args) => {
      await (trusted ??= w.cli(['trust']));
      return goal.apply(w, args);
    };
    try {
      await play(w);
    } finally {
      server.close().closeAllConnections();
    }
    assert.ifError(errors[0]);
  });
}

async function answer(w, { prompt, cwd }) {
  const result = { reply: '', code: 0 };
  await w.play({
    prompt,
    rules: [],
    context: { env: { workspacePaths: [cwd] } },
    usage() {},
    say: (text) => (result.reply += text),
    fail: (_, { title }) => Object.assign(result, { reply: title, code: 1 }),
    write: (path, text) => w.write({ [path]: text }, cwd),
    shell: (command) => ({ ok: spawnSync(command, { cwd, env: w.env, shell: true }).status === 0 }),
  });
  return result;
}
