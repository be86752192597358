import { clip } from "../../../text/clip.ts";

const MAX_POINTS = 20;
const MAX_ROWS = 100;

/** A data frame: what every Grafana data source answers with. `values` holds a column per field. */
export interface Frame {
  schema: { name?: string; fields: { name: string; type?: string; labels?: Record<string, string> }[] };
  data?: { values: unknown[][] };
}

const isoTime = (ms: unknown): string => new Date(Number(ms)).toISOString();

/** Thins a series to evenly spaced points, and keeps its extremes, which thinning could miss. */
function trimSeries(times: unknown[], values: unknown[]) {
  const points = values.flatMap((value, row) =>
    typeof value === "number" ? [{ time: times[row], value }] : [],
  );
  const [first] = points;
  if (!first) return { points: [] };
  const show = ({ time, value }: typeof first) => [isoTime(time), value];
  const step = Math.ceil(points.length / MAX_POINTS);
  const thinned = points.filter((_, index) => (points.length - 1 - index) % step === 0).map(show);
  if (step === 1) return { points: thinned };
  return {
    min: show(points.reduce((low, point) => (point.value < low.value ? point : low))),
    max: show(points.reduce((high, point) => (point.value > high.value ? point : high))),
    total_points: points.length,
    points: thinned,
  };
}

/** A metric becomes a series per value column; logs and tables become rows. */
export function trimFrame({ schema: { fields }, data }: Frame): object[] {
  const columns = data?.values ?? [];
  const [times = [], ...others] = columns;
  if (times.length === 0) return [];

  const [timeField, ...valueFields] = fields;
  if (
    timeField?.type === "time" &&
    valueFields.length > 0 &&
    valueFields.every(({ type }) => type === "number")
  ) {
    return valueFields.map(({ name, labels }, column) => ({
      name,
      labels,
      ...trimSeries(times, others[column] ?? []),
    }));
  }

  const rows = times.slice(0, MAX_ROWS).map((_, row) =>
    fields.map(({ type }, column) => {
      const cell = columns[column]?.[row];
      if (type === "time" && cell !== null) return isoTime(cell);
      return typeof cell === "string" ? clip(cell, 1_000) : cell;
    }),
  );
  return [{ columns: fields.map(({ name }) => name), total_rows: times.length, rows }];
}
