import { join } from "node:path";
import * as fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { namesOf, packagedMigrations } from "../../../cli/deploy/config.ts";
import { planKeys } from "../../../cli/deploy/key-plan.ts";
import { keyName, makeKey, readBackups } from "../../../cli/deploy/master-key.ts";
import { planDeployment } from "../../../cli/deploy/plan.ts";
import { NO_RECORDS } from "../../../cli/deploy/records.ts";
import { MODEL_SETTING_NAMES } from "../../../src/models/settings.ts";
import { scratchFolder } from "../support/cleanup.ts";
import { writeFiles } from "../support/files.ts";

const NO_WISHES = { rotate: false, backups: [], backupIsLost: false, settings: {} };
const [one, two] = [makeKey(1), makeKey(2)];
const inUse = {
  ...NO_RECORDS,
  migrations: packagedMigrations(),
  hasOwner: true,
  sealedWith: [1, 2],
  claims: [one, two].map(({ version, fingerprint }) => ({ version, fingerprint, at: 0 })),
};

describe("master keys", () => {
  test("no plan uploads a key that the Worker has, or makes one under a version in use", async () => {
    const versions = fc.uniqueArray(fc.integer({ min: 1, max: 12 }), { maxLength: 4 });
    const flags = fc.record({ hasOwner: fc.boolean(), rotate: fc.boolean(), backupIsLost: fc.boolean() });
    const property = fc.property(versions, versions, versions, flags, (has, sealedWith, offered, flags) => {
      const records = { ...NO_RECORDS, sealedWith, hasOwner: flags.hasOwner };
      let plan;
      try {
        plan = planKeys(has.map(keyName), records, { ...flags, backups: offered.map(makeKey) });
      } catch (error) {
        expect([error.code, has, flags.backupIsLost]).toEqual(["BACKUP_NEEDED", [], false]);
        return;
      }
      expect(plan.restored.filter(({ version }) => has.includes(version))).toEqual([]);
      if (plan.fresh) expect(plan.fresh).toBeGreaterThan(Math.max(0, ...has, ...sealedWith, ...offered));
      if (has.length > 0) expect(plan.fresh !== undefined).toBe(flags.rotate);
    });
    await fc.assert(property, { seed: 10, numRuns: 300 });
  });

  test.each([
    ["no backup", {}, "lacks MASTER_KEY_1 and MASTER_KEY_2"],
    ["a rotation", { rotate: true }, "lacks MASTER_KEY_1 and MASTER_KEY_2"],
    ["half of the backups", { backups: [two] }, "lacks MASTER_KEY_1."],
    ["another deployment's backup", { backups: [makeKey(1)] }, "another deployment's"],
  ])("data without a Worker is not deployed over, given %s", (_, wishes, message) => {
    expect(() => planKeys([], inUse, { ...NO_WISHES, ...wishes })).toThrow(message);
  });

  test("a folder of backups yields this deployment's, and a lost one's version is not used again", () => {
    const backups = [makeKey(1), two, one, one];
    expect(planKeys([], inUse, { ...NO_WISHES, backups })).toEqual({
      kept: [],
      restored: [one, two],
      absent: [],
    });
    expect(planKeys([], { ...inUse, sealedWith: [] }, { ...NO_WISHES, backupIsLost: true }).fresh).toBe(3);
  });

  test("a key that was uploaded by hand is restored only if credentials need it", () => {
    const backups = [one, two, makeKey(3), makeKey(4)];
    const { restored } = planKeys([], { ...inUse, sealedWith: [3] }, { ...NO_WISHES, backups });
    expect(restored).toEqual(backups.slice(0, 3));
  });

  test("a backup is read as a password manager or an editor gives it back", async () => {
    const folder = scratchFolder();
    const read = (text) => {
      writeFiles(folder, { "key.txt": text });
      return readBackups(join(folder, "key.txt"));
    };
    for (const text of [
      `\ufeffMASTER_KEY_1=${one.value}`,
      `# a note\r\n\r\nMASTER_KEY_1=${one.value} \r\n`,
      `export MASTER_KEY_1="${one.value}"\n`,
    ]) {
      expect(await read(text)).toEqual([one]);
    }
    await expect(read(`MASTER_KEY_1=${one.value.slice(4)}`)).rejects.toThrow("is damaged");
    await expect(read(one.value)).rejects.toThrow("holds no master key");
  });
});

describe("the rest of the plan", () => {
  const secrets = ["MASTER_KEY_1", "MASTER_KEY_2", "AUTH_SECRET", "SETUP_SECRET"];
  const plan = ({ resources = {}, records = {}, settings = {}, env = {} }) => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const found = { secrets, databaseId: "d", vaultId: "v", queues: [], ...resources };
    const survey = { at: 0, accountId: "account", resources: found, records: { ...inUse, ...records } };
    return planDeployment(namesOf("ops"), survey, { ...NO_WISHES, settings });
  };
  beforeEach(() => {
    for (const name of MODEL_SETTING_NAMES) vi.stubEnv(name, undefined);
  });
  afterEach(() => vi.unstubAllEnvs());

  test.each([
    ["someone else's database", { records: { isForeign: true } }, "belongs to something else"],
    ["someone else's Worker", { records: NO_RECORDS }, "There is a Worker named ops"],
    ["a vault that has gone", { resources: { vaultId: undefined } }, "ops-vault, which is missing"],
    ["a later release", { records: { migrations: ["9999_later.sql"] } }, "lacks 9999_later.sql"],
  ])("it refuses to deploy over %s", (_, state, message) => {
    expect(() => plan(state)).toThrow(message);
  });

  test("a key in the shell is uploaded only to a deployment that has none, or when it is named", () => {
    const env = { FIREWORKS_API_KEY: "stray", PLATFORM_MODEL: "m" };
    const resources = { secrets: [...secrets, "ANTHROPIC_API_KEY"] };
    expect(plan({ env }).secrets).toEqual(env);
    expect(plan({ env, resources }).secrets).toEqual({});
    expect(plan({ env, settings: { GROQ_API_KEY: "k" } }).secrets).toEqual({ GROQ_API_KEY: "k" });
  });

  test("Workers AI is told the account, and no key at all is a warning", () => {
    expect(plan({}).warnings).toEqual([expect.stringContaining("no model key")]);
    expect(plan({ env: { WORKERS_AI_API_KEY: "k" } }).secrets).toEqual({
      WORKERS_AI_API_KEY: "k",
      CLOUDFLARE_ACCOUNT_ID: "account",
    });
  });
});
