// node bench/redaction.ts
import { createHash } from "node:crypto";
import examples from "@octokit/webhooks-examples" with { type: "json" };
import { print } from "../cli/output/print.ts";
import { createRedactor } from "../src/firewall/redact.ts";
import { medianAndSpread } from "./report.ts";

const ROUNDS = 5;
const BODY = JSON.stringify(examples.find(({ name }) => name === "workflow_run")?.examples[0]);
const PREFIXES = ["ghp_", "xoxb-", "sk-", "lin_api_", ""];

const digest = (text: string): string => createHash("sha256").update(text).digest("base64url");
const secrets = Array.from({ length: 50 }, (_, n) => PREFIXES[n % PREFIXES.length] + digest(`secret ${n}`));

/** An install log. Its checksums look like secrets, which is the redactor's hard case. */
function logOf(megabytes: number): string {
  const line = (n: number): string =>
    `2027-01-01T08:00:00.${n}Z npm http fetch GET 200 https://registry.example.com/p${n} ${digest(`${n}`)}`.padEnd(
      124,
    );
  return Array.from({ length: megabytes * 8000 }, (_, n) => line(n)).join("\n");
}

function measure(label: string, text: string, secretCount: number, repeats: number): void {
  const redactor = createRedactor(secrets.slice(0, secretCount));
  const times = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    for (let repeat = 0; repeat < repeats; repeat++) redactor.text(text);
    return (performance.now() - start) / repeats;
  });
  print(`${label}, ${secretCount} secrets: ${medianAndSpread(times)} ms`);
}

measure(`${Math.round(BODY.length / 1000)} KB webhook body`, BODY, 3, 5000);
measure("2 MB log", logOf(2), 50, 1);
measure("20 MB log", logOf(20), 50, 1);
