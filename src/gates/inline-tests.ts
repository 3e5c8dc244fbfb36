/** Comments, strings and characters, in which a brace or an attribute means nothing. */
const NOT_CODE = /\/\/.*|\/\*[\s\S]*?\*\/|\bb?r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'/g;
const ATTRIBUTES = /(?:#\[[^\]]*\]\s*)+/g;
const FOR_TESTS_ONLY = /#\[cfg\((?:all\()?test\b/;
const A_TEST = /#\[(?:\w+::)*(?:test|rstest|test_case)\b/;

/** Rust keeps its tests in the file that they test. */
export function holdsInlineTests(path: string): boolean {
  return path.endsWith('.rs');
}

/** Each test function's text, attributes included and layout aside, by its name. */
export function inlineTests(source: string): Map<string, string> {
  const tests = new Map<string, string>();
  for (const item of itemsMarked(source, A_TEST)) {
    const name = /\bfn\s+(\w+)/.exec(item)?.[1] ?? '';
    // A formatter moves white space and trailing commas, and two modules may each have a test of one name.
    tests.set(name, (tests.get(name) ?? '') + item.replace(/("(?:\\.|[^"\\])*")|,\s*(?=[)\]}])|\s+/g, '$1'));
  }
  return tests;
}

/** The code that ships, and the test items beside it. */
export function splitTests(source: string): { code: string; tests: string[] } {
  const modules = itemsMarked(source, FOR_TESTS_ONLY);
  const without = (text: string, items: string[]): string => items.reduce((rest, item) => rest.replace(item, ''), text);
  const rest = without(source, modules);
  const loose = itemsMarked(rest, A_TEST);
  return { code: without(rest, loose), tests: [...modules, ...loose] };
}

/** The code of one version of a file with the tests of another. */
export function graftTests(code: string, tests: string): string {
  return `${[splitTests(code).code.trimEnd(), ...splitTests(tests).tests].join('\n\n')}\n`;
}

function itemsMarked(source: string, mark: RegExp): string[] {
  const code = source.replace(NOT_CODE, (text) => ' '.repeat(text.length));
  const items: string[] = [];
  let end = 0;
  for (const { 0: attributes, index } of code.matchAll(ATTRIBUTES)) {
    if (index < end || !mark.test(attributes)) continue;
    end = endOfItem(code, index + attributes.length);
    items.push(source.slice(index, end));
  }
  return items;
}

function endOfItem(code: string, start: number): number {
  let depth = 0;
  for (let at = start; at < code.length; at++) {
    const character = code.charAt(at);
    if ('{(['.includes(character)) depth++;
    if ('})]'.includes(character)) depth--;
    if (depth <= 0 && '};'.includes(character)) return at + 1;
  }
  return code.length;
}
