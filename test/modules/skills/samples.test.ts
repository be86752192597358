import { expect, it } from "vitest";
import { parseBundle } from "../../../src/bundle/parse.ts";
import { catalog } from "../../../src/catalog.ts";

const files = import.meta.glob("../../../samples/*/*.md", { query: "?raw", import: "default", eager: true });
const names = [...new Set(Object.keys(files).map((path) => path.split("/").at(-2)))];

it.each(names)("%s is valid, short, and tells the model only of calls that it can make", (name) => {
  const [skill, trigger] = ["SKILL", "TRIGGER"].map((file) => files[`../../../samples/${name}/${file}.md`]);
  const { config, warnings } = parseBundle({ skill, trigger }, catalog);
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
