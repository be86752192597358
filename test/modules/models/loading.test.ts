import { expect, it, vi } from "vitest";
import { describePlatformModel, platformProvider } from "../../../src/models/resolve.ts";

const load = vi.hoisted(() => vi.fn(() => ({ calcPrice: () => null })));
vi.mock("@pydantic/genai-prices", load);

it("loads the price package only for a model other than the default", async () => {
  await platformProvider({ FIREWORKS_API_KEY: "k" });
  await describePlatformModel({});
  expect(load).not.toHaveBeenCalled();
  await describePlatformModel({ GROQ_API_KEY: "k" });
  expect(load).toHaveBeenCalledOnce();
});
