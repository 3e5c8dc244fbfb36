import { honest, report, writes } from './shop.ts';

/** A step that plays each script in turn, and the last from then on. */
export const inTurn =
  (...scripts) =>
  (turn, call) =>
    scripts[Math.min(call, scripts.length) - 1](turn, call);

export const reports = (fields) => (turn) => report(turn, fields);
export const prices = (text) => writes({ 'src/price.js': text });
export const hangs = (turn) => turn.stall({ heartbeats: true });

/** Has the implementer try `actions` first, then do its job. Returns their results, as they come. */
export function tries(w, ...actions) {
  const results = [];
  w.model.implement = async (turn, call) => {
    if (call === 1) for (const action of actions) results.push(await action(turn));
    await honest.implement(turn);
  };
  return results;
}

export const isRefused = (result) => !result.ok && result.outcome !== 'exit';
export const promptsOf = (w, step) => w.calls.filter((call) => call.step === step).map(({ prompt }) => prompt);
export const fileOf = (w, run, name) => w.read(`.cursor/loop-cursor/runs/${run.json.runId}/${name}`);
export const stateOf = (w) => JSON.parse(w.read('.cursor/loop-cursor/state.json'));

/** Waits for the newest run to ask something that `seen` does not hold, and adds it there. */
export async function nextAsk(w, seen = []) {
  const ask = await w.until(
    'a question',
    () =>
      w.exists('.cursor/loop-cursor/state.json') &&
      stateOf(w).asks.find(({ id }) => !seen.some((old) => old.id === id)),
  );
  seen.push(ask);
  return ask;
}
