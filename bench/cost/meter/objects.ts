import type { DurableObject } from "cloudflare:workers";
import { alarms, noteActivity } from "./clock.ts";
import { count, countRows, wrap } from "./tally.ts";

/** An object with nothing in flight is not billed. A longer gap in its activity is taken to be such a time. */
const ASLEEP_AFTER_MS = 250;

type ObjectClass = new (ctx: DurableObjectState, env: unknown) => DurableObject;

export interface Ringable extends Rpc.DurableObjectBranded {
  ring(): Promise<void>;
}

function meterStorage({ storage, id }: DurableObjectState, binding: string, awake: () => void): void {
  const wrote = (what: string) => countRows(binding, what, 1, 0);
  wrap(storage.sql, "exec", (exec, query: string, ...values: unknown[]) => {
    awake();
    const cursor: SqlStorageCursor<never> = exec(query, ...values);
    // A cursor's counts grow as its caller reads it.
    queueMicrotask(() => countRows(binding, query, cursor.rowsWritten, cursor.rowsRead));
    return cursor;
  });
  for (const method of ["put", "delete"]) {
    wrap(storage.kv, method, (write, key: string, value: unknown) => {
      wrote(`kv.${method} ${key}`);
      return write(key, value);
    });
  }
  wrap(storage.kv, "get", (get, key: string) => {
    countRows(binding, `kv.get ${key}`, 0, 1);
    return get(key);
  });
  wrap(storage, "getAlarm", async () => alarms.get(String(id))?.at ?? null);
  wrap(storage, "setAlarm", async (_, at: number | Date) => {
    wrote("setAlarm");
    alarms.set(String(id), { at: Number(at), binding });
  });
  wrap(storage, "deleteAlarm", async () => {
    if (alarms.delete(String(id))) wrote("deleteAlarm");
  });
}

/** The same Durable Object, counting its calls, its storage and its time awake. */
export function meterObject(Built: ObjectClass, binding: string): ObjectClass {
  const wakers = new WeakMap<object, () => void>();
  class Metered extends Built {
    constructor(ctx: DurableObjectState, env: unknown) {
      let last = 0;
      function awake(): void {
        const gap = Date.now() - last;
        if (gap < ASLEEP_AFTER_MS) count("Durable Object seconds awake", binding, gap / 1000);
        last = Date.now();
        noteActivity();
      }
      meterStorage(ctx, binding, awake);
      super(ctx, env);
      wakers.set(this, awake);
    }

    async ring(): Promise<void> {
      await this.alarm?.();
    }
  }

  for (const [name, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(Built.prototype))) {
    if (name === "constructor" || typeof method !== "function") continue;
    Reflect.set(Metered.prototype, name, async function (this: object, ...args: unknown[]) {
      count("Durable Object requests", `${binding}.${name}`);
      wakers.get(this)?.();
      try {
        return await method.apply(this, args);
      } finally {
        wakers.get(this)?.();
      }
    });
  }
  return Metered;
}
