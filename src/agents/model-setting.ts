/** Splits a model setting such as `ID,effort=high`. */
export function parseModel(setting: string): { id: string; params: { id: string; value: string }[] } {
  const [id = '', ...pairs] = setting.split(',').map((part) => part.trim());
  const params = pairs.map((pair) => pair.split('=')).map(([name = '', value = '']) => ({ id: name, value }));
  return { id, params };
}
