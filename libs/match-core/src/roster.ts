import {
  type Address,
  type Join,
  type Journal,
  type JournalTable,
  KEY_LIMIT,
  profile,
  struct,
  text,
  uint,
  type ValueOf,
} from "@nearfield/protocol";
import { type Game, type Offence, ownerAt, type Profile, spawnPlace } from "@nearfield/rules";
import { conduct, type Repute } from "./reputation.ts";

export interface ProxySession {
  readonly proxy: Address;
  readonly session: number;
}

export interface Player {
  readonly avatar: number;
  readonly key: string;
  readonly partyCode: string;
  /** That of the join that it was made for. */
  readonly choice: number;
  readonly profile: Profile;
  ownerEpoch: number;
  /** Its server and region, as of its last handoff. */
  server: number;
  region: number;
  /** Counts the times that it has come or gone. */
  attachCount: number;
  /** What `admits` last gave for it. */
  pass: number;
  /** Its connection, unless it is away. */
  attachment: ProxySession | undefined;
  awaySinceMs: number;
  score: number;
  kills: number;
  deaths: number;
  /** They follow the player from proxy to proxy and from match to match. */
  readonly strikes: Offence[];
  /** Its chat and map marks reach nobody. */
  muted: boolean;
}

const savedPlayer = struct({
  ...conduct,
  avatar: uint,
  partyCode: text(KEY_LIMIT),
  choice: uint,
  profile,
  ownerEpoch: uint,
  server: uint,
  region: uint,
  pass: uint,
  attachCount: uint,
  score: uint,
  kills: uint,
  deaths: uint,
});

function sessionKey({ proxy, session }: ProxySession): string {
  return `${proxy}/${session}`;
}

/** Who is in the match, on which team, and through which connection. */
export class Roster {
  readonly players = new Map<number, Player>();
  private readonly byKey = new Map<string, Player>();
  private readonly bySession = new Map<string, Player>();
  private readonly parties = new Map<string, { readonly number: number; readonly team: number; members: number }>();
  private readonly teamSizes: { people: number; all: number }[];
  private readonly game: Game;
  private readonly savedPlayers: JournalTable<ValueOf<typeof savedPlayer>>;
  private readonly savedCount: JournalTable<number>;
  private lastAvatar: number;

  constructor(game: Game, journal: Journal) {
    this.game = game;
    const teams = game.rules.teamScoring ? game.settings.teams : 1;
    this.teamSizes = Array.from({ length: teams }, () => ({ people: 0, all: 0 }));
    this.savedPlayers = journal.table("player", savedPlayer);
    this.savedCount = journal.table("avatars", uint, { vital: true });
    this.lastAvatar = this.savedCount.saved()[0]?.[1] ?? 0;
    for (const [, saved] of this.savedPlayers.saved().sort(([a], [b]) => Number(a) - Number(b))) {
      this.enter({ ...saved, strikes: [...saved.strikes], attachment: undefined, awaySinceMs: 0 });
    }
  }

  withKey(key: string): Player | undefined {
    return this.byKey.get(key);
  }

  at(attachment: ProxySession): Player | undefined {
    return this.bySession.get(sessionKey(attachment));
  }

  add(
    { key, name, className, bot, party: partyCode, team: wanted, choice = 0 }: Join,
    repute: Repute | undefined,
    home: number,
  ): Player {
    const avatar = ++this.lastAvatar;
    const classIndex = Math.max(
      0,
      this.game.rules.classes.findIndex((each) => each.name === className),
    );
    const party = this.parties.get(partyCode);
    const team = party?.team ?? (wanted !== undefined && wanted < this.teamSizes.length ? wanted : this.smallestTeam());
    const { x, y } = spawnPlace(this.game, avatar, team, 0);
    const player: Player = {
      avatar,
      key,
      partyCode,
      choice,
      profile: { name, team, classIndex, bot, party: partyCode === "" ? 0 : (party?.number ?? avatar) },
      ownerEpoch: 0,
      server: this.game.settings.topology === "replicated" ? home : ownerAt(this.game, x, y),
      region: this.game.regions.at(x, y),
      pass: 0,
      attachCount: 0,
      attachment: undefined,
      awaySinceMs: 0,
      score: 0,
      kills: 0,
      deaths: 0,
      strikes: [...(repute?.strikes ?? [])],
      muted: repute?.muted ?? false,
    };
    this.enter(player);
    this.savedCount.note("", () => this.lastAvatar);
    this.save(player);
    return player;
  }

  /** Stores a player as it will be at the next poll. */
  save({ avatar }: Player): void {
    this.savedPlayers.note(avatar, () => this.players.get(avatar));
  }

  attach(player: Player, attachment: ProxySession | undefined): void {
    if (player.attachment) this.bySession.delete(sessionKey(player.attachment));
    player.attachment = attachment;
    player.attachCount++;
    this.save(player);
    if (attachment) this.bySession.set(sessionKey(attachment), player);
  }

  remove(player: Player): void {
    this.attach(player, undefined);
    this.players.delete(player.avatar);
    this.byKey.delete(player.key);
    this.count(player, -1);
    const party = this.parties.get(player.partyCode);
    if (party && --party.members === 0) this.parties.delete(player.partyCode);
  }

  private enter(player: Player): void {
    const { avatar, key, partyCode, profile } = player;
    this.players.set(avatar, player);
    this.byKey.set(key, player);
    this.count(player, 1);
    if (partyCode === "") return;
    const party = this.parties.get(partyCode) ?? { number: profile.party, team: profile.team, members: 0 };
    party.members++;
    this.parties.set(partyCode, party);
  }

  private count({ profile }: Player, change: number): void {
    const size = this.teamSizes[profile.team];
    if (!size) return;
    size.all += change;
    if (!profile.bot) size.people += change;
  }

  private smallestTeam(): number {
    const smallest = this.teamSizes.reduce((best, size) =>
      (size.all - best.all || size.people - best.people) < 0 ? size : best,
    );
    return this.teamSizes.indexOf(smallest);
  }
}
