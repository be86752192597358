export type Operation =
  | "Worker requests"
  | "Durable Object requests"
  | "Durable Object seconds awake"
  | "Rows written"
  | "Rows read"
  | "KV reads"
  | "KV writes"
  | "Queue operations";

/** How much of one billed operation went to one cause, such as a statement or a method. */
export interface Usage {
  operation: Operation;
  cause: string;
  amount: number;
}

/** `POST <METER_PATH><ms>` lets that much time pass, and answers with the usage since the last such call. */
export const METER_PATH = "/__meter/";
