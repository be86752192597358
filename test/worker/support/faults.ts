import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { onTestFinished, vi } from "vitest";

/** Puts `around(real, ...args)` in place of a method of every binding of that kind, until the test ends. */
export function intercept(binding, method, around) {
  const prototype = Object.getPrototypeOf(binding);
  const real = prototype[method];
  const spy = vi.spyOn(prototype, method).mockImplementation(function (...args) {
    return around(() => real.apply(this, args), ...args);
  });
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/**
 * Kills the agent's object at the first statement for which `isFatal(query, values)` holds: at once, which
 * undoes what is not yet committed, or just after that statement's commit. The trap dies with it.
 */
export function crashOnWrite(agent, isFatal, { afterCommit = false } = {}) {
  const trap = { isSprung: false };
  const set = (_, state) => {
    const { storage } = state;
    const exec = storage.sql.exec.bind(storage.sql);
    const crash = () => {
      trap.isSprung = true;
      state.abort("Crashed by the test.");
    };
    storage.sql.exec = (query, ...values) => {
      const cursor = exec(query, ...values);
      if (!isFatal(query, values)) return cursor;
      if (afterCommit)
        storage
          .sync()
          .then(crash)
          .catch(() => {});
      else crash();
      return cursor;
    };
  };
  return runInDurableObject(env.ZOMBIE.getByName(agent.id), set).then(() => trap);
}
