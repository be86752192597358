import { expect, it } from "vitest";
import { parseBundle } from "../../../src/bundle/parse.ts";
import { catalog } from "../../../src/catalog.ts";
import { sample, sampleNames } from "../../support/samples.ts";

it.each(sampleNames)("%s is valid, short, and tells the model only of calls that it can make", (name) => {
  const { config, warnings } = parseBundle(sample(name), catalog);
  expect([config.name, warnings]).toEqual([name, []]);
  expect(config.instructions.length).toBeLessThan(5_000);

  const granted = catalog.skills.filter((each) => config.skills.includes(each.name));
  const available = [
    ...config.tools,
    ...granted.flatMap(({ operations }) => operations.map(({ name }) => name)),
  ];
  const mentioned = config.instructions.match(/(?<=`)([a-z]+\.[a-z_]+|memory_[a-z]+)(?=`)/g);
  expect(available).toEqual(expect.arrayContaining(mentioned));
});
