import { CliError } from "../frame/errors.ts";
import type { Manifest } from "./manifest.ts";
import { migrate } from "./migrate.ts";

type Bindings = Record<string, Parameters<typeof migrate>[0]> & Pick<Manifest, "databases">;

export type Refusal = Pick<CliError, "code" | "message" | "details">;

// A Worker that migrates the databases from inside workerd. It takes nothing from its request.
export default {
  async fetch(_: Request, bindings: Bindings): Promise<Response> {
    try {
      for (const { binding, migrations } of bindings.databases) {
        const database = bindings[binding];
        if (database) await migrate(database, migrations);
      }
      return new Response(null, { status: 204 });
    } catch (error) {
      if (!(error instanceof CliError)) return new Response(String(error), { status: 500 });
      const { code, message, details } = error;
      return Response.json({ code, message, details } satisfies Refusal, { status: 409 });
    }
  },
};
