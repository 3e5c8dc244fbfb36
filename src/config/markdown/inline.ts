/** A code span. Its content is the second group. */
export const CODE_SPAN = /(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)/g;
/** A task's box at the start of a list item. Its mark is the first group. */
export const BOX = /^\[([ xX]?)\](?![(:[])\s*/;

const LABELLED = /^((?:\([^)]{0,80}\)|[^:：=(]){1,80}?)(?:[:：=]|\s(?:--?>?|[–→])\s|—)([^]*)$/;
const BOLD_LABEL = /^\W{0,4}?(\*\*|__)([^*_:：=]{1,80})\1\s+(?![:：=–—→]|--?>?\s|\()([^]+)$/;

/** "**Label:** value", "Label = value" or "Label — value". */
export function splitLabel(text: string): { label: string; value: string } | undefined {
  const bold = BOLD_LABEL.exec(text);
  if (bold) return { label: bold[2] ?? '', value: bold[3]?.trim() ?? '' };
  const [, label, rest = ''] = LABELLED.exec(text) ?? [];
  if (label === undefined) return undefined;
  // Emphasis that opens in the label closes after the colon, or at the end of the line.
  const opener = /^[^\w*]*([*_]{1,3}|`)(?![*_])/.exec(label)?.[1];
  if (!opener || label.split(opener).length > 2) return { label, value: rest.trim() };
  const value = rest.trim();
  if (rest.startsWith(opener)) return { label, value: value.slice(opener.length).trim() };
  return { label, value: value.endsWith(opener) ? value.slice(0, -opener.length).trim() : value };
}

/** A label's words in lower case, less its emphasis, emoji, punctuation and remarks in brackets. */
export function wordsOf(label: string): string {
  return label
    .slice(0, 200)
    .replace(/\([^)]*\)|\{#[^}]*\}|['’]/g, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d/&]+/g, ' ')
    .trim();
}

/** The text inside emphasis that wraps all of it. */
export function unemphasised(text: string): string {
  return /^(\*{1,3}|_{1,3})(?![*_/.\s])(.+?)\1$/.exec(text)?.[2] ?? text;
}

export function isBold(text: string): boolean {
  return /^[^\w*]{0,4}(\*\*|__)[^*_]+\1:?$/.test(text);
}
