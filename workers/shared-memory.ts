import { DurableObject } from "cloudflare:workers";
import type { Memory, MemoryFilter, NewMemory } from "../src/memory/entry.ts";
import { MEMORY_TABLES, MemoryStore } from "../src/memory/store.ts";
import { migrate } from "../src/platform/sql.ts";

/** The memory that a workspace's agents share. One object per workspace id. */
export class SharedMemoryObject extends DurableObject<unknown> {
  /** Migrates on each use, since `erase` drops the tables under a live object. */
  get #memory(): MemoryStore {
    migrate(this.ctx.storage, [MEMORY_TABLES]);
    return new MemoryStore(this.ctx.storage.sql);
  }

  store(entry: NewMemory): Memory {
    return this.#memory.store(entry);
  }

  get(key: string): Memory | undefined {
    return this.#memory.get(key);
  }

  list(filter: MemoryFilter): Memory[] {
    return this.#memory.list(filter);
  }

  search(filter: MemoryFilter): Memory[] {
    return this.#memory.search(filter);
  }

  forget(key: string): boolean {
    return this.#memory.forget(key);
  }

  erase(): Promise<void> {
    return this.ctx.storage.deleteAll();
  }
}
