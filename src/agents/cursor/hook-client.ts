// The hook, where there is no curl: it passes the SDK's payload to the call's owner and prints the answer.
// Any failure ends it with a code other than 0, which blocks the tool.
import { request } from 'node:http';

const socketPath = process.argv[2];
if (!socketPath) throw new Error('Usage: hook-client SOCKET');

const question = request({ socketPath, method: 'POST', agent: false }, (answer) => {
  answer.pipe(process.stdout);
});
question.on('error', (error) => {
  console.error(`Loop cannot be reached: ${error.message}`);
  process.exitCode = 1;
});
process.stdin.pipe(question);
