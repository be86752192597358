import { DurableObject } from "cloudflare:workers";

/** An empty Durable Object, which lends its real SQLite to the module under test. */
export class Storage extends DurableObject {}

export default {};
