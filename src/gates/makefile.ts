/** The plain rules of a Makefile: those with one target, spelled out. */
export function rulesOf(makefile: string): { target: string; needs: string[]; recipe: string }[] {
  const rules = makefile.replaceAll('\r\n', '\n').matchAll(/^([\w.-]+)[ \t]*:(?!:?=):?([^#\n]*).*((?:\n\t.*)*)/gm);
  return [...rules].map(([, target = '', needs = '', recipe = '']) => ({
    target,
    needs: needs.split(/\s+/).filter(Boolean),
    recipe,
  }));
}
