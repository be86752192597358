// A rule in vitest.config.ts has workerd load the built Worker itself: it is too large for Vite to transform.
export * from "../../../dist/worker/index.js";
export { default } from "../../../dist/worker/index.js";
