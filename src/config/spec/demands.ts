/** What one line or bullet of the Verification section asks for. */
export interface Demands {
  commands: string[];
  /** It asks for something that no exit code shows, too or instead. */
  isRubric: boolean;
  /** Why Loop cannot tell what to run. */
  doubt?: string;
}

export const PROSE_ONLY: Demands = { commands: [], isRubric: true };

/** "… must pass", "… exits 0", to the end of the sentence. */
export const PASSES =
  /\s(?:[-–—→(]\s?)?(?:(?:must|should|has to|needs to|still) ){0,2}(?:pass(?:es)?|succeeds?|exits?|returns?|(?:is|be|stays?) (?:green|clean))\b.*$/i;
const FINDS_NO_FAULT = /^ (reports|finds|gives|shows|has) (no|zero|0) (new )?(errors|warnings|issues|problems)\b/i;
/** "… must fail", "… exits 1", but not "… fails now and passes after". */
export const FAILS =
  /^\W*(?:(?:must|should|has to) )?(?:fails?\b|exits? (?:with )?(?:code |status )?(?:[1-9]|non-?zero))(?!.*\b(pass|after|now|today|currently|before))/i;

const BANNED_BEFORE =
  /\b(not|never|don['’]?t|without|avoid|instead of|rather than|no longer|no need|skip)\b(?!.*\b(break|fail)| (any |new )?(regress|warn|error|complain|crash|forget))[^.;,:]*$/i;
/** "Do not run: …". A statement such as "No test is skipped: …" bans nothing. */
const BANNED_BY_LABEL =
  /^\W*(do not|don['’]?t|never|avoid|skip)\b(?! (break|fail|regress|forget))[^.;,:]*:([\W_]|or|and)*$/i;
const BANNED_AFTER =
  /^((, _)*,? (or|and) _)?[^.;_]*\b(forbidden|not allowed|(not|never|n['’]t) (be |to be )?(run|called|used))\b/i;
/** In "`npm test` (Docker is not needed)" it is not the command that is waived. */
const WAIVED = /^\W*((it|this|is|are) ?)*(not|never|n['’]t) (needed|required)\b/i;
/** "Do not stop until `npm test` passes" denies something else. */
const CONDITION = /\b(until|unless|before)[\s*]*$/i;
const MENTIONED =
  /\w(?<!checks|commands|tests) (document|mention|explain|describe|contain|include|show|list|say|print|recommend|replace|remove|suggest)s?\b[^.;,:]*$/i;
const FILLER =
  /\b(run(s|ning)?|execute|then|and|also|first|finally|next|both|all|each|every|the|a|these|this|following|below|of|it|they|that|to|with|without|via|using|use|by|in|from|repo(sitory)?|project|root|folder|directory|order|commands?|checks?|verif(y|ied|ication)|ensure|confirm|make sure|must|should|needs?|has|have|be|is|are|stays?|still|pass(es|ing)?|succeeds?|success(ful(ly)?)?|exits?|returns?|code|status|zero|0|green|clean(ly)?|no|errors?|failures?|unit|tests?|suite|lint(er|ing)?|types?|build|expect(ed)?|ok|when done|not fail|includes?)\b/gi;

/** Whether the words around a command only speak of it, as in "do not run" or "the README documents". */
export function onlyMentions(before: string, after = ''): boolean {
  const near = before.slice(-200);
  const isSpokenOf = [BANNED_BEFORE, BANNED_BY_LABEL, MENTIONED].some((pattern) => pattern.test(near));
  if (mustPass(after)) return isSpokenOf && !CONDITION.test(near);
  return isSpokenOf || BANNED_AFTER.test(after) || WAIVED.test(after);
}

/** Whether the words after a command begin by asking that it succeed. */
export function mustPass(after: string): boolean {
  const words = after.replace(/^\*+/, '');
  return (PASSES.exec(words)?.index === 0 && !/^\W*returns? (?!0)/.test(words)) || FINDS_NO_FAULT.test(words);
}

/** Whether the words say no more than "run it, and it must pass". */
export function isFiller(text: string): boolean {
  return !/[\p{L}\d]/u.test(text.replace(FILLER, ''));
}
