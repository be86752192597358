import { html } from "hono/html";
import { plainText } from "../output/text.ts";
import { basisOf, faultLines, type Report, type Verdict } from "./report.ts";

function testcase(verdict: Verdict) {
  const { agent, name, file, ok, faults, ms, passes, runs, needs_model } = verdict;
  const details = faultLines(verdict).flatMap((line) => (line ? [plainText(line)] : []));
  const failure = ok
    ? ""
    : html`\n      <failure message="${faults[0]?.message}">${details.join("\n")}</failure>`;
  const scope = needs_model ? "Only waking was checked." : `${passes} of ${runs} runs passed.`;
  return html`
    <testcase classname="${agent}" name="${name}" file="${file}" time="${ms / 1000}">${failure}
      <system-out>${scope}</system-out>
    </testcase>`;
}

/** The report as JUnit XML. Text is escaped, and loses the characters that XML cannot hold. */
export async function junitOf(report: Report): Promise<string> {
  const { cases } = report;
  const counts = html`tests="${cases.length}" failures="${cases.filter(({ ok }) => !ok).length}"`;
  const xml = await html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${counts}>
  <testsuite name="zombiectl test" ${counts}>${cases.map(testcase)}
    <system-out>${basisOf(report)}</system-out>
  </testsuite>
</testsuites>
`;
  return plainText(String(xml)).replace(/[\ufffe\uffff]/g, "");
}
