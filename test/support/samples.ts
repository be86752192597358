const files = import.meta.glob("../../samples/*/*.md", { query: "?raw", import: "default", eager: true });

export const sampleNames = Object.keys(files)
  .filter((path) => path.endsWith("/TRIGGER.md"))
  .map((path) => path.split("/").at(-2));

/** A sample's two files, for tests in workerd, which has no disk. */
export function sample(name) {
  const read = (file) => files[`../../samples/${name}/${file}`];
  return { skill: read("SKILL.md"), trigger: read("TRIGGER.md") };
}
