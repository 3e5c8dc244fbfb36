import type { SDKModel } from '@cursor/sdk';
import { LoopError } from '../../core/errors.ts';
import { parseModel } from '../model-setting.ts';

export type Model = SDKModel;

/** Checks a model setting against the account's list, and returns it spelled as the list spells it. */
export function resolveModel(setting: string | undefined, models: Model[]): string {
  if (setting === undefined) return defaultModel(models).id;
  const { id, params } = parseModel(setting);
  const model =
    models.find((candidate) => same(candidate.id, id)) ??
    models.find(({ aliases = [], displayName }) => [...aliases, displayName].some((name) => same(name, id))) ??
    models.find((candidate) => same(id, 'auto') && candidate.id === AUTO);
  if (!model) throw unknown(`This account has no model "${id}"`, models.map(idOf));

  const known = model.parameters ?? [];
  const resolved = params.map((param) => {
    const parameter = known.find((candidate) => same(candidate.id, param.id));
    if (!parameter) throw unknown(`The model ${model.id} has no parameter "${param.id}"`, known.map(idOf));
    const values = parameter.values.map(({ value }) => value);
    const value = values.find((candidate) => same(candidate, param.value));
    if (value === undefined) throw unknown(`The ${parameter.id} of ${model.id} cannot be "${param.value}"`, values);
    return `${parameter.id}=${value}`;
  });
  return [model.id, ...resolved].join(',');
}

/** The id of the model that Cursor shows as "Auto". */
const AUTO = 'default';

export function defaultModel(models: Model[]): Model {
  const model = models.find(({ id }) => id === AUTO) ?? models[0];
  if (!model) throw new LoopError('input', 'Cursor lists no model for this account. Check its plan and team settings.');
  return model;
}

function unknown(problem: string, choices: string[]): LoopError {
  return new LoopError(
    'input',
    `${problem}. ${choices.length > 0 ? `Choose from: ${choices.join(', ')}` : 'It has none'}.`,
    { fix: 'model' },
  );
}

function same(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

function idOf({ id }: { id: string }): string {
  return id;
}
