import type { z } from "zod";
import type * as contracts from "./contracts.ts";
import type { Operation, PathParams, ResponseOf } from "./operation.ts";

type AnyContract = Extract<(typeof contracts)[keyof typeof contracts], Operation>;
type ContractOf<R extends Route> = Extract<AnyContract, { route: R }>;

/** Every route of the API, such as `"GET /v1/tenants/me/billing"`. */
export type Route = AnyContract["route"];

export type RequestFor<R extends Route> = (unknown extends PathParams<R>
  ? unknown
  : { params: PathParams<R> }) &
  (ContractOf<R> extends { query: infer Schema } ? { query?: z.input<Schema> } : unknown) &
  (ContractOf<R> extends { body: infer Schema } ? { body: z.input<Schema> } : unknown);

export type ResponseFor<R extends Route> = ResponseOf<ContractOf<R>>;
