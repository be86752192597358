import * as fc from "fast-check";
import { expect, it } from "vitest";
import { clip } from "../../../src/text/clip.ts";

it("never exceeds the length or splits a character", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.integer({ min: 1, max: 20 }), (text, length) => {
      expect(clip(text, length).length).toBeLessThanOrEqual(length);
      expect(clip(text, length).isWellFormed()).toBe(true);
    }),
    { seed: 1 },
  );
});
