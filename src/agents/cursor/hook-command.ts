import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { childEnvironment, programsOnPath } from '../../system/environment.ts';
import { quote } from '../../system/shell.ts';
import type { NodeRuntime } from './node.ts';

/** The command line of a hook that asks the owner who listens at `address`. */
export type HookCommand = (address: string) => string;

/** Programs are named by absolute path, since hooks run in a login shell whose profile may reset PATH. */
export async function findHookCommand(node: NodeRuntime, client: string): Promise<HookCommand> {
  if (process.platform === 'win32') {
    // The SDK pipes into this command, so the variable is set inside it. Piping on makes PowerShell wait for Electron.
    const program = `$(${node.electron ? "$env:ELECTRON_RUN_AS_NODE = '1'; " : ''}${powerShellQuote(node.path)})`;
    return (address) => `& ${program} ${powerShellQuote(client)} ${powerShellQuote(address)} | Write-Output`;
  }
  const curl = await findCurl();
  if (curl)
    return (address) => [curl, ...CURL_FLAGS, '--unix-socket', address, 'http://localhost/'].map(quote).join(' ');
  const variables = `NODE_OPTIONS= ${node.electron ? 'ELECTRON_RUN_AS_NODE=1 ' : ''}`;
  return (address) => variables + [node.path, client, address].map(quote).join(' ');
}

// `-q` skips ~/.curlrc, and works only in first place.
const CURL_FLAGS = ['-q', '-fsS', '--noproxy', '*', '--data-binary', '@-'];

/** Curl starts several times faster than Node. A snap has a /tmp of its own, and cannot see the socket. */
async function findCurl(): Promise<string | undefined> {
  for (const path of programsOnPath('curl').filter((candidate) => !candidate.startsWith('/snap/'))) {
    const options = { env: childEnvironment(), timeout: 5000 };
    const about = await promisify(execFile)(path, ['-q', '--version'], options).catch(() => undefined);
    if (about?.stdout.includes('UnixSockets')) return path;
  }
  return undefined;
}

/** PowerShell takes typographic quotes for quotes too. */
function powerShellQuote(word: string): string {
  return `'${word.replace(/['‘’‚‛]/g, '$&$&')}'`;
}
