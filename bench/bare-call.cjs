// One agent call with nothing of Loop around it.
const { Agent } = require('@cursor/sdk');

async function call(step) {
  const local = { cwd: process.cwd(), settingSources: ['project'] };
  const agent = await Agent.create({ apiKey: process.env.CURSOR_API_KEY, model: { id: 'default' }, local });
  const { status } = await (await agent.send(`# Loop step: ${step}`)).wait();
  process.exit(status === 'finished' ? 0 : 1);
}

void call(process.argv[2]);
