import type { Target } from "./target.ts";
import { zombieEdge } from "./zombie-edge.ts";

export const TARGETS: Target[] = [zombieEdge];
