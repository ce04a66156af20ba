/** Joins two servers' accounts. The result is the same in either order, and never undoes a revocation or a lifting. */
import type { BanFile } from "../ban-list.ts";
import type { Ledger, LedgerEntry } from "../keyring.ts";

function ordered<Item>(items: Iterable<Item>, key: (item: Item) => string): Item[] {
  return [...items].sort((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
}

export function mergeLedgers(ours: Ledger, theirs: Ledger): Ledger {
  // A ledger that was made beside a copied key has an admin token of its own, and has issued nothing.
  const admins = ordered(
    [ours, theirs],
    ({ adminRenewed = "0", proxies, adminSerial }) => `${adminRenewed} ${Math.sign(proxies.length)} ${adminSerial}`,
  );
  const { adminSerial, adminRenewed } = admins[1] as Ledger;
  const revokedLast = ordered([...ours.proxies, ...theirs.proxies], ({ revoked }) => revoked ?? "");
  const bySerial = new Map(revokedLast.map((entry) => [entry.serial, entry]));
  const vouchedLast = ordered(revokedLast, ({ vouched }) => (vouched ? `${vouched.at} ${vouched.url}` : ""));
  const vouchings = new Map(vouchedLast.map(({ serial, vouched }) => [serial, vouched && { vouched }]));
  const proxies: LedgerEntry[] = [];
  for (const entry of ordered(bySerial.values(), ({ issued, serial }) => `${issued} ${serial}`)) {
    // Two servers that could not hear each other have given out one id or name twice. The later token is void.
    const taken = proxies.some(({ id, name, revoked }) => !revoked && (id === entry.id || name === entry.name));
    proxies.push({ ...entry, revoked: entry.revoked ?? (taken ? entry.issued : null), ...vouchings.get(entry.serial) });
  }
  return { adminSerial, adminRenewed, proxies };
}

export function mergeBans(ours: BanFile, theirs: BanFile): BanFile {
  const lifted = new Set([...(ours.lifted ?? []), ...(theirs.lifted ?? [])]);
  const standing = new Map(
    [...ours.bans, ...theirs.bans].flatMap((ban) => (lifted.has(ban.id) ? [] : [[ban.id, ban]])),
  );
  return { bans: ordered(standing.values(), ({ since, id }) => `${since} ${id}`), lifted: [...lifted].sort() };
}
