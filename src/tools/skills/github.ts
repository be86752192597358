import type { Skill } from "../tool.ts";
import { jobLogs, jobs, runs } from "./github/actions.ts";
import { GITHUB } from "./github/api.ts";
import { compare, files } from "./github/code.ts";
import { comment, issue, openPr } from "./github/conversation.ts";

export const github: Skill = {
  name: GITHUB.name,
  hosts: GITHUB.hosts,
  operations: [runs, jobs, jobLogs, compare, files, comment, issue, openPr],
};
