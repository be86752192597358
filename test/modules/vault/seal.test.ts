import { expect, it } from "vitest";
import { seal, unseal } from "../../../src/vault/seal.ts";

const key = (letter) => `${letter.repeat(42)}A=`;
const ONE = { MASTER_KEY_1: key("B") };
const PLACE = { scope: "workspace-a", name: "github" };

it("opens only in the workspace and under the name that it was sealed for", async () => {
  const sealed = await seal(ONE, PLACE, "naïve 🛰");
  expect(await unseal(ONE, PLACE, sealed)).toBe("naïve 🛰");
  expect(await seal(ONE, PLACE, "naïve 🛰")).not.toBe(sealed);
  for (const elsewhere of [
    { ...PLACE, scope: "workspace-b" },
    { ...PLACE, name: "slack" },
  ]) {
    await expect(unseal(ONE, elsewhere, sealed)).rejects.toMatchObject({ code: "UZ-VAULT-003" });
  }
});

it("seals under the newest master key, and still opens under an older one", async () => {
  const both = { ...ONE, MASTER_KEY_2: key("C") };
  expect(await unseal(both, PLACE, await seal(ONE, PLACE, "old"))).toBe("old");
  await expect(unseal(ONE, PLACE, await seal(both, PLACE, "new"))).rejects.toThrow("MASTER_KEY_2");
});

it("refuses a master key that is not 32 bytes", async () => {
  await expect(seal({ MASTER_KEY_1: "c2hvcnQ=" }, PLACE, "text")).rejects.toMatchObject({
    code: "UZ-INTERNAL-004",
  });
});
