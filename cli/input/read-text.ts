import { createReadStream } from "node:fs";
import { CliError, hasCode, usageError } from "../frame/errors.ts";

/** The API takes no more in one request. */
export const REQUEST_MEBIBYTES = 2;

/** The text of a file, or of standard input when `path` is `-`. */
export async function readText(path: string, mostMebibytes = REQUEST_MEBIBYTES): Promise<string> {
  const name = path === "-" ? "Standard input" : path;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > mostMebibytes * 2 ** 20)
        throw new CliError("TOO_LARGE", `${name} is over ${mostMebibytes} MiB.`, { hint: "Send less." });
      chunks.push(chunk);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    if (hasCode(error, "ENOENT", "EISDIR"))
      throw usageError(`There is no file "${path}".`, "Check the path.");
    if (hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA")) {
      throw usageError(`${name} is not UTF-8 text.`, "Save it with the encoding UTF-8.");
    }
    throw error;
  }
}
