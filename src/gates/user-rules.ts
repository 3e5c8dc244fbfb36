import { matchesWildcards } from './wildcards.ts';

/** The first of the user's rules that matches one of a simple command's spellings. */
export function matchingRule(rules: string[], spellings: string[]): string | undefined {
  return rules.find((rule) => {
    const pattern = rule.trim().replace(/\s+/g, ' ');
    // "git push" and "git push *" both cover the command with and without further arguments.
    const patterns = pattern.includes('*') ? [pattern, pattern.replace(/ \*$/, '')] : [pattern, `${pattern} *`];
    return spellings.some((spelling) => patterns.some((each) => matchesWildcards(each, spelling)));
  });
}
