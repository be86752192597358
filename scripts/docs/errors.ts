import { CLI_ERRORS } from "../../cli/frame/error-codes.ts";
import { ERRORS } from "../../src/errors/registry.ts";
import { code, page, plain, table } from "./markdown.ts";

export function errorReference(): string {
  const platform = Object.entries(ERRORS).map(([name, [status, title, nextStep]]) => [
    code(name),
    String(status),
    plain(title),
    plain(nextStep),
  ]);
  const own = Object.entries(CLI_ERRORS).map(([name, meaning]) => [code(name), plain(meaning)]);
  return page("Error codes", "src/errors/registry.ts and cli/frame/error-codes.ts", [
    "Branch on the code, never on the wording. An error's own `hint` is often more exact than the next step here.",
    "## The platform",
    "The API answers with `application/problem+json`: `error_code`, `title`, `detail`, `hint`, `request_id`, and a " +
      "`docs_uri` that leads to the code on the deployment's own `/docs/errors`. History uses the same codes.",
    table(["Code", "HTTP", "Meaning", "Next step"], platform),
    "## The command line",
    table(["Code", "Meaning"], [...own, ["`HTTP_<status>`", "Something other than the platform answered."]]),
  ]);
}
