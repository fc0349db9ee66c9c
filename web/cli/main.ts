import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { messageOf, RigError } from '../api/errors.js';
import { parseCommand } from './arguments.js';
import { runBatch } from './batch.js';
import { commandNaming } from './flags.js';
import { HELP } from './help.js';
import { AS_JOB_PROCESS } from './job-process.js';
import { serveJobs } from './job-server.js';
import { serve } from './serve.js';
import { printLine } from './terminal.js';

// This file runs as dist/lib/cli.js.
const PACKAGE = new URL('../../package.json', import.meta.url);
const SITE = new URL('../site/', import.meta.url);

async function run(args: string[]): Promise<number> {
  const command = parseCommand(args);
  if (command.verb === 'help') process.stdout.write(HELP);
  else if (command.verb === 'version') printLine('stdout', JSON.parse(readFileSync(PACKAGE, 'utf8')).version);
  else if (command.verb === 'serve') await serve(fileURLToPath(SITE), command);
  else return runBatch(command);
  return 0;
}

let isReportLost = false;
process.stderr.on('error', () => {});
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that leaves early, such as `head`, is no reason to leave files unrigged.
  if (error.code === 'EPIPE' || isReportLost) return;
  isReportLost = true;
  printLine('stderr', `marrow: The report cannot be written (${error.message}).`);
  process.exitCode ||= 1;
});

try {
  if (process.argv[2] === AS_JOB_PROCESS) serveJobs();
  else process.exitCode = (await run(process.argv.slice(2))) || process.exitCode;
} catch (error) {
  const wrongCall = error instanceof RigError && error.code === 'INVALID_ARGUMENT';
  printLine(
    'stderr',
    `marrow: ${error instanceof RigError ? error.describe(commandNaming) : messageOf(error)}${wrongCall ? ' See marrow --help.' : ''}`,
  );
  process.exitCode = wrongCall ? 2 : 1;
}
