export interface Place<Row> {
  readonly row: Row;
  /** It is no longer among the rows, and is shown only so that those below it do not move. */
  readonly gone: boolean;
}

/** Brings the shown rows up to date where they stand, and adds new ones at the end. */
export function keepPlaces<Row>(
  shown: readonly Place<Row>[],
  rows: readonly Row[],
  keyOf: (row: Row) => unknown,
): Place<Row>[] {
  const unplaced = new Map(rows.map((row) => [keyOf(row), row]));
  const kept = shown.map(({ row }) => {
    const fresh = unplaced.get(keyOf(row));
    unplaced.delete(keyOf(row));
    return { row: fresh ?? row, gone: fresh === undefined };
  });
  return [...kept, ...[...unplaced.values()].map((row) => ({ row, gone: false }))];
}
