import { runProgram } from "./frame/program.ts";
import { onInterrupt } from "./frame/signals.ts";

// `zombiectl events | head` closes the pipe early, which is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
    process.exit();
  });
}
onInterrupt(() => process.exit(130));

void runProgram(process.argv.slice(2));
