/** The world's signing key, and the ledger of the tokens that it has signed. The tokens themselves are not kept. */
import { KeyObject, randomUUID, type webcrypto } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { MAX_PROXIES, ProxyUrl } from "@nearfield/control";
import { InputError } from "@nearfield/world";
import { errors, exportJWK, generateKeyPair, importJWK, jwtVerify, SignJWT } from "jose";
import { z } from "zod";
import { openStore, type Store } from "./store.ts";
import { TicketIssuer } from "./ticket-issuer.ts";

const ALGORITHM = "Ed25519";
const KEY_FILE = "key.json";
const LEDGER_FILE = "tokens.json";
const NAME_SHAPE = /^[^\p{C}]{1,64}$/u;

const KeyFile = z.object({
  key: z.object({ kty: z.literal("OKP"), crv: z.literal("Ed25519"), x: z.string(), d: z.string() }),
});
const Entry = z.object({
  id: z.int().min(0).lt(MAX_PROXIES),
  name: z.string(),
  serial: z.string(),
  issued: z.string(),
  revoked: z.string().nullable(),
  /** The owner's last word on its URL. Null withdraws an earlier one, which a merge would otherwise bring back. */
  vouched: z.object({ url: z.string().nullable(), at: z.string() }).optional(),
});
export const Ledger = z.object({
  adminSerial: z.string(),
  adminRenewed: z.string().optional(),
  proxies: z.array(Entry),
});
export type Ledger = z.infer<typeof Ledger>;
type Key = Awaited<ReturnType<typeof importJWK>>;

export type LedgerEntry = z.infer<typeof Entry>;
/** Who a token says that its holder is. */
export type ProxyIdentity = Pick<LedgerEntry, "id" | "name" | "serial">;

async function newKey(): Promise<z.infer<typeof KeyFile>> {
  const { privateKey } = await generateKeyPair(ALGORITHM, { extractable: true });
  return KeyFile.parse({ key: await exportJWK(privateKey) });
}

function lost(folder: string, missing: string, present: string): InputError {
  return new InputError(
    `${join(folder, missing)} is missing, though ${present} is there. Restore it from a backup. ` +
      `To start afresh, which ends every token, move ${present} away.`,
  );
}

/** Now, or just after the last change if that was dated by a clock that is ahead of this one. */
function after(last = ""): string {
  return new Date(Math.max(Date.now(), (Date.parse(last) || 0) + 1)).toISOString();
}

function originOf(url: string): string {
  const origin = ProxyUrl.safeParse(url).data;
  if (origin) return origin;
  throw new InputError("A proxy's URL is http:// or https://, a host and at most a port, as in its publicUrl.");
}

export class Keyring {
  readonly tickets: TicketIssuer;
  readonly #privateKey: Key;
  readonly #publicKey: Key;
  readonly #store: Store<Ledger>;
  #ledger: Ledger;
  #turn: Promise<unknown> = Promise.resolve();

  private constructor(privateKey: Key, publicKey: Key, store: Store<Ledger>, ledger: Ledger, tickets: TicketIssuer) {
    this.tickets = tickets;
    this.#privateKey = privateKey;
    this.#publicKey = publicKey;
    this.#store = store;
    this.#ledger = ledger;
  }

  /**
   * Makes the folder, the ledger and then the key on first use. So a key without a ledger, or tokens without a key,
   * mean that a file was lost, and making it anew would silently end every token.
   */
  static async open(folder: string | undefined): Promise<Keyring> {
    const firstLedger = (): Ledger => {
      if (folder !== undefined && existsSync(join(folder, KEY_FILE))) throw lost(folder, LEDGER_FILE, KEY_FILE);
      return { adminSerial: randomUUID(), proxies: [] };
    };
    const store = await openStore({ folder, name: LEDGER_FILE, schema: Ledger, first: firstLedger });
    const firstKey = async (): ReturnType<typeof newKey> => {
      if (folder !== undefined && (await store.read()).proxies.length > 0) throw lost(folder, KEY_FILE, LEDGER_FILE);
      return newKey();
    };
    const { key } = await (await openStore({ folder, name: KEY_FILE, schema: KeyFile, first: firstKey })).read();
    const { d, ...publicKey } = key;
    return new Keyring(
      await importJWK(key, ALGORITHM),
      await importJWK(publicKey, ALGORITHM),
      store,
      await store.read(),
      new TicketIssuer(key),
    );
  }

  /** A key that exists only in this process. */
  static throwaway(): Promise<Keyring> {
    return Keyring.open(undefined);
  }

  /** Revoked ones included, oldest first. */
  get proxies(): readonly LedgerEntry[] {
    return this.#ledger.proxies;
  }

  /** Names the signing key without giving it away. */
  get fingerprint(): string {
    return KeyObject.from(this.#publicKey as webcrypto.CryptoKey).export({ format: "jwk" }).x as string;
  }

  get ledger(): Ledger {
    return this.#ledger;
  }

  /** Takes in what other processes have issued and revoked. */
  refresh(): Promise<void> {
    return this.#follow(() => this.#store.read());
  }

  /** The proxy gets the lowest id that no standing token has. With `url`, the owner vouches for that. */
  async issue(name: string, url?: string): Promise<{ id: number; name: string; token: string }> {
    if (!NAME_SHAPE.test(name) || name.trim() !== name) {
      throw new InputError("A proxy's name has 1 to 64 printable characters, and no space at either end.");
    }
    const serial = randomUUID();
    const vouching = url === undefined ? {} : { vouched: { url: originOf(url), at: after() } };
    let id = 0;
    await this.change((ledger) => {
      const standing = ledger.proxies.filter(({ revoked }) => revoked === null);
      if (standing.some((entry) => entry.name === name)) {
        throw new InputError(`"${name}" already has a token. Revoke it first, or choose another name.`);
      }
      while (standing.some((entry) => entry.id === id)) id++;
      if (id >= MAX_PROXIES) throw new InputError(`A world has at most ${MAX_PROXIES} proxies. Revoke one first.`);
      const entry = { id, name, serial, issued: new Date().toISOString(), revoked: null, ...vouching };
      return { ...ledger, proxies: [...ledger.proxies, entry] };
    });
    return { id, name, token: await this.#sign("proxy", serial) };
  }

  revoke(name: string): Promise<void> {
    return this.#amend(name, (entry) => ({ ...entry, revoked: new Date().toISOString() }));
  }

  /** Lets the proxy be listed at this URL wherever it leads, in place of any earlier one. Gives the URL as stored. */
  async vouch(name: string, url: string | null): Promise<string | null> {
    const origin = url === null ? null : originOf(url);
    await this.#amend(name, (entry) => ({ ...entry, vouched: { url: origin, at: after(entry.vouched?.at) } }));
    return origin;
  }

  vouchedUrlOf(pass: ProxyIdentity): string | undefined {
    return this.#entryOf(pass)?.vouched?.url ?? undefined;
  }

  /** As the ledger has it now, which may be later than the pass. */
  nameOf(pass: ProxyIdentity): string {
    return (this.#entryOf(pass) ?? pass).name;
  }

  /** The same each time, until it is renewed. */
  adminToken(): Promise<string> {
    return this.#sign("admin", this.#ledger.adminSerial);
  }

  renewAdminToken(): Promise<void> {
    return this.change((ledger) => ({
      ...ledger,
      adminSerial: randomUUID(),
      adminRenewed: after(ledger.adminRenewed),
    }));
  }

  async admitsAdmin(token: string): Promise<boolean> {
    return (await this.#serialOf("admin", token)) === this.#ledger.adminSerial;
  }

  /** Nothing for a token that is not in the ledger. One that is may still be revoked: ask `stands`. */
  async passOf(token: string): Promise<ProxyIdentity | undefined> {
    const serial = await this.#serialOf("proxy", token);
    const entry = this.#ledger.proxies.find((proxy) => proxy.serial === serial);
    return entry && { id: entry.id, name: entry.name, serial: entry.serial };
  }

  /** Whether or not the ledger has it. */
  async hasSigned(token: string): Promise<boolean> {
    return (await this.#serialOf("proxy", token)) !== undefined;
  }

  stands({ serial }: ProxyIdentity): boolean {
    return this.#ledger.proxies.some((entry) => entry.serial === serial && entry.revoked === null);
  }

  #entryOf({ serial }: ProxyIdentity): LedgerEntry | undefined {
    return this.#ledger.proxies.find((entry) => entry.serial === serial);
  }

  #amend(name: string, amend: (entry: LedgerEntry) => LedgerEntry): Promise<void> {
    return this.change((ledger) => {
      const entry = ledger.proxies.find((proxy) => proxy.name === name && proxy.revoked === null);
      if (!entry) throw new InputError(`No proxy named "${name}" has a token.`);
      return { ...ledger, proxies: ledger.proxies.with(ledger.proxies.indexOf(entry), amend(entry)) };
    });
  }

  #sign(audience: string, serial: string): Promise<string> {
    return new SignJWT()
      .setProtectedHeader({ alg: ALGORITHM })
      .setAudience(audience)
      .setJti(serial)
      .sign(this.#privateKey);
  }

  /** Only a good signature costs a reading of the ledger. */
  async #serialOf(audience: string, token: string): Promise<string | undefined> {
    try {
      const { payload } = await jwtVerify(token, this.#publicKey, { audience, algorithms: [ALGORITHM] });
      await this.refresh();
      return payload.jti;
    } catch (error) {
      if (error instanceof errors.JOSEError) return undefined;
      throw error;
    }
  }

  change(change: (ledger: Ledger) => Ledger): Promise<void> {
    return this.#follow(() => this.#store.update(change));
  }

  /** Takes in another server's ledger, even if the folder cannot be written. */
  absorb(other: Ledger, merge: (ours: Ledger, theirs: Ledger) => Ledger): Promise<void> {
    return this.#follow(() => this.#store.absorb(other, merge));
  }

  /** One at a time, so that a slow reading never puts an older ledger in place of a newer one. */
  #follow(load: () => Promise<Ledger>): Promise<void> {
    const loaded = this.#turn.then(async () => {
      this.#ledger = await load();
    });
    this.#turn = loaded.catch(() => {});
    return loaded;
  }
}
