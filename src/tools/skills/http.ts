import { httpRequest } from "../http-request.ts";
import type { Skill } from "../tool.ts";

export const http: Skill = { name: "http", hosts: [], operations: [httpRequest] };
