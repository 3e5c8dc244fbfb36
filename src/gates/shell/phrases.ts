import { matchesWildcards } from '../wildcards.ts';
import type { Risk } from './effects.ts';

/**
 * What makes a program risky: its names, then any number of phrases. With no phrase, it always is.
 *
 * A phrase is words with spaces between them. A word has choices, between `|`, and `*` for any text.
 * - `volume rm|prune`: subcommands, in order, from the first operand. Flags and their values may come before.
 * - `... delete`: the same, from any operand.
 * - `-f|--force`: a flag that must be there. `!--local`: a flag or operand that must not be.
 */
type Phrases = [programs: string, ...phrases: string[]];
export type RiskTable = Partial<Record<Risk | 'machineInstall', Phrases[]>>;

export function matchesPhrase(phrase: string, args: string[]): boolean {
  const lowered = args.map((arg) => (/^-[A-Z]$/.test(arg) ? arg : arg.toLowerCase()));
  const words = phrase.split(' ');
  const isPresent = (word: string): boolean => lowered.some((arg) => matchesWord(word, arg) || matchesFlag(word, arg));
  if (
    words.some((word) => (word.startsWith('!') ? isPresent(word.slice(1)) : word.startsWith('-') && !isPresent(word)))
  )
    return false;

  const subcommands = words.filter((word) => !/^[-!]|^\.\.\.$/.test(word));
  const follows = (index: number, from: number): boolean => {
    const word = subcommands[index];
    if (word === undefined) return true;
    for (let at = from; at < Math.min(lowered.length, from + 24); at++) {
      const arg = lowered[at] ?? '';
      if (/^-|^\+[^:]*$/.test(arg)) continue;
      if (matchesWord(word, arg) && follows(index + 1, at + 1)) return true;
      const mayBeValueOfFlag = /^-[^=]+$/.test(lowered[at - 1] ?? '');
      if (!mayBeValueOfFlag && !(index === 0 && words[0] === '...')) return false;
    }
    return false;
  };
  return follows(0, 0);
}

function matchesWord(word: string, arg: string): boolean {
  return word.split('|').some((choice) => matchesWildcards(choice, arg));
}

function matchesFlag(word: string, arg: string): boolean {
  if (!arg.startsWith('-')) return false;
  if (arg.includes('=')) return matchesWord(word, arg.slice(0, arg.indexOf('=')));
  return (
    /^-[a-z]{2,3}$/.test(arg) &&
    arg
      .slice(1)
      .split('')
      .some((letter) => matchesWord(word, `-${letter}`))
  );
}
