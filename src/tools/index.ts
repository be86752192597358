import { calculator } from "./calculator.ts";
import { delegate } from "./delegate.ts";
import { httpRequest } from "./http-request.ts";
import { memoryTools } from "./memory.ts";
import { requestGrant } from "./request-grant.ts";
import { scheduleTools } from "./schedules.ts";
import type { Tool } from "./tool.ts";
import { webFetch } from "./web-fetch.ts";

/** The tools that TRIGGER.md can name. */
export const tools: Tool[] = [
  httpRequest,
  webFetch,
  calculator,
  delegate,
  requestGrant,
  ...memoryTools,
  ...scheduleTools,
];
