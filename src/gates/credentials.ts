import { basename, sep } from 'node:path';

/** Files, and folders of files, where tools keep a user's keys and tokens. From the home folder, or any other. */
const STORES = [
  '.ssh .gnupg .aws .azure .kube .oci .password-store .docker/config.json .vault-token .netrc _netrc .git-credentials',
  '.npmrc .yarnrc.yml .pypirc .pgpass .my.cnf .mylogin.cnf .s3cfg .boto .databrickscfg .terraformrc .sentryclirc',
  '.terraform.d/credentials.tfrc.json .cargo/credentials .cargo/credentials.toml .gem/credentials .bundle/config',
  '.m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .composer/auth.json .pulumi/credentials.json',
  '.fly/config.yml .kaggle .huggingface/token .cache/huggingface/token .wrangler/config .snowsql/config .dbt/profiles.yml',
  '.cursor/sdk/auth.json .cursor/mcp.json .claude/.credentials.json .claude.json .codex/auth.json .gemini/oauth_creds.json',
  '.config/gcloud .config/gh .config/hub .config/glab-cli .config/doctl .config/op .config/rclone .config/sops',
  '.config/stripe .config/heroku .config/netlify .config/configstore .config/github-copilot .config/git/credentials',
  '.config/containers/auth.json .config/pypoetry/auth.toml .config/composer/auth.json .config/cursor/auth.json',
  '.local/share/keyrings com.vercel.cli library/keychains library/cookies .mozilla firefox/profiles',
  '.config/google-chrome .config/chromium google/chrome microsoft/edge bravesoftware globalstorage/state.vscdb',
  'microsoft/credentials microsoft/protect microsoft/usersecrets .microsoft/usersecrets roaming/gcloud nuget/nuget.config',
  '.bash_history .zsh_history .psql_history .mysql_history fish_history consolehost_history.txt',
  'etc/shadow etc/gshadow etc/sudoers etc/ssl/private run/secrets',
].flatMap((line) => line.split(' ').map((store) => `/${store}/`));

const PUBLIC =
  /\.pub$|^\/usr\/(share|lib)\/|\/\.ssh\/known_hosts$|\/(node_modules|site-packages|testdata|pkg\/mod|\.cargo\/registry)\//;
const ENVIRONMENT_OF_PROCESS = /^\/proc\/.+\/environ$/;
const SECRET_NAME =
  /^\.env([.*].*|rc)?$|\.env$|^id_(rsa|dsa|ecdsa|ed25519)|^ssh_host_.*key$|\.(key|p12|pfx|jks|keystore|kdbx|ppk|tfstate)$|(key|priv\w*|secret).*\.pem$|^\.?(credentials?|secrets?)(\.(json|ya?ml|toml|txt|ini))?$|^(auth|token)\.(json|txt)$|^\.\w*[-_]?token$|service[-_]?account.*\.json$|^kubeconfig$/;
const SECRET_VARIABLE =
  /(^|_)(TOKEN|SECRET|PASS(WORD|WD|PHRASE)?|CREDENTIALS|PAT)$|(API|ACCESS|SECRET|PRIVATE|SIGNING|DEPLOY|MASTER|ENCRYPTION|ROLE)_?KEY(_ID|_BASE)?$|^(PGPASSWORD|MYSQL_PWD)$/;
const TEMPLATE = /\.(example|sample|template|dist|defaults)$/;

/** Whether a file or folder that is not the agent's own is, by its name, one that holds credentials. */
export function holdsCredentials(path: string): boolean {
  const spelling = path.replaceAll(sep, '/').toLowerCase();
  if (PUBLIC.test(spelling)) return false;
  const name = basename(spelling);
  return (
    STORES.some((store) => `/${spelling}/`.includes(store)) ||
    ENVIRONMENT_OF_PROCESS.test(spelling) ||
    (SECRET_NAME.test(name) && !TEMPLATE.test(name))
  );
}

/** Whether an environment variable is, by its name, a credential. */
export function isSecretVariable(name: string): boolean {
  return SECRET_VARIABLE.test(name);
}

/** The credentials that checks and agents inherit, longest first. A path, or a word such as "postgres", is none. */
export function secretsInEnvironment(): [name: string, value: string][] {
  return Object.keys(process.env)
    .filter(isSecretVariable)
    .map((name): [string, string] => [name, process.env[name]?.trim() ?? ''])
    .filter(
      ([, value]) =>
        value.length >= (/\d/.test(value) ? 12 : 24) && !/^[.~]|^(\/|[a-z]:\\)[\w.-]{1,15}[\\/]/i.test(value),
    )
    .sort(([, a], [, b]) => b.length - a.length);
}
