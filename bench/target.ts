/** A system under test. To add a peer, write one in targets/ and list it in main.ts. */
export interface Target {
  name: string;
  /** Starts afresh, with `agents` agents that verify GitHub's signature and store before they acknowledge. */
  start(setting: Setting): Promise<RunningTarget>;
}

interface Setting {
  agents: number;
  webhookSecret: string;
  /** The loopback origin that serves the model (`/v1/chat/completions`) and the tool (`/status`). */
  servicesOrigin: string;
  /** An empty folder for its storage. */
  folder: string;
}

export interface RunningTarget {
  /** One for each agent. */
  webhookUrls: string[];
  /** How many runs its own records show as successful. */
  completedRuns(): Promise<number>;
  stop(): Promise<void>;
}
