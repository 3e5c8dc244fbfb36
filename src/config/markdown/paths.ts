export interface NamedPath {
  /** With forward slashes, from the folder that the run starts in. */
  path: string;
  /** False for what may as well be a word or a name in the code, such as "tests" or `cart.total`. */
  certain: boolean;
}

const EXTENSIONS =
  /\.([cm]?[jt]sx?|jsonc?|mdx?|rst|txt|ya?ml|toml|ini|cfg|conf|xml|html?|s?css|less|vue|svelte|pyi?|ipynb|rb|go|mod|sum|rs|java|kts?|gradle|swift|[ch](pp)?|cc|cs|csproj|sln|php|exs?|dart|lua|sh|bat|ps1|sql|prisma|proto|graphql|tf|lockb?|csv|snap|svg|png|properties)$/i;
const BARE_FILES = /^([A-Z][a-z]+file|LICEN[CS]E|CODEOWNERS|NOTICE|VERSION)$/;
const SHORT_FOLDERS = /^(src|lib|pkg|cmd|bin|dist|node_modules|__\w+__)$/;
const WORD_FOLDERS =
  /^(apps?|packages|tests?|specs?|e2e|docs?|build|vendor|migrations|scripts|config|public|internal|examples|fixtures|assets|infra)$/;
const PRODUCTS = /^(Node|Next|Nuxt|Vue|React|Express|Three|D3|Chart|Nest)\.js$|^\.NET$/;
const OUTSIDE = /^(~|\$|[a-z]:\/|[a-z]+:\/\/|\/\/|\/(etc|usr|var|opt|tmp|home|Users|root|dev|mnt)\b)/i;

/** The path that one word of prose, or one code span, names. */
export function pathNamedBy(word: string, isCode: boolean): NamedPath | undefined {
  const typed = isCode ? word.trim() : withoutMarkup(word);
  const slashed = typed.replaceAll('\\', '/');
  if (slashed.length > 300 || OUTSIDE.test(slashed) || PRODUCTS.test(slashed)) return undefined;
  if (/[<>|;"=:]|\(\)|\s-|^-/.test(slashed) || /^\S+\s+\S*\//.test(slashed.replace(/^[A-Z]\w*( \w+)*\//, '')))
    return undefined;
  const path = slashed.replace(/\/(\.?\/)+/g, '/').replace(/^\.?\//, '');
  if (path === '' || path === '.') return typed.startsWith('.') ? { path: '**', certain: true } : undefined;
  if (path === '*' || path === '**') return { path: '**', certain: true };
  if (!/[\p{L}\d]/u.test(path) && path !== '**/*') return undefined;

  if (/^\*[^*/][^/]*$/.test(path) && !/\s/.test(path)) return { path: `**/${path}`, certain: true };

  const [top = '', ...below] = path.split('/');
  if (/\s/.test(path) && below.length === 0) return undefined;
  const isFolder = SHORT_FOLDERS.test(top) || (below.length > 0 && WORD_FOLDERS.test(top));
  const isMarked = /[*]|\/$|^\.\/|(^|\/)\.[\w.]/.test(slashed) || (below.length > 1 && !/^[A-Z]/.test(top));
  if (isFolder || isMarked || EXTENSIONS.test(path) || BARE_FILES.test(path)) return { path, certain: true };
  if (isCode) return { path, certain: below.length > 0 };
  const isPair = /^[A-Z/]+$|^(and\/or|n\/a|read\/write|input\/output|add\/remove)$/.test(path);
  const looksLikeOne = below.length > 0 ? !isPair : WORD_FOLDERS.test(path) || /^[\w-]{2,}(\.[a-z]\w+)+$/.test(path);
  return looksLikeOne ? { path, certain: false } : undefined;
}

function withoutMarkup(word: string): string {
  const bare = word.replace(/(?<=[^.])[.!]$/, '').replace(/^\[[^\]]*\]\(([^)#]+)[^)]*\)$/, '$1');
  const [, marker, inner = ''] = /^(\*\*?|__?)(?![*_/.])(.+?)\.?\1$/.exec(bare) ?? [];
  // `*secret*` is a glob and `__tests__` a folder, but `*README.md*` is emphasis.
  const plain = marker === '**' || EXTENSIONS.test(inner) || inner.endsWith('/') ? inner : bare;
  // A backslash escapes Markdown, except in a Windows path such as `src\*.ts`.
  return /^[^/]*[a-z\d]\\(?!_)/i.test(plain) && !plain.includes('/') ? plain : plain.replace(/\\([_*[\]])/g, '$1');
}
