import type { Address, Join } from "@nearfield/protocol";
import { type Game, type Offence, type Profile, spawnPlace } from "@nearfield/rules";

export interface Seat {
  readonly proxy: Address;
  readonly session: number;
}

export interface Player {
  readonly avatar: number;
  readonly key: string;
  readonly partyCode: string;
  readonly profile: Profile;
  tenure: number;
  /** Where it was at its last handoff, which tells its server. */
  region: number;
  /** Its connection, unless it is away. */
  seat: Seat | undefined;
  awaySinceMs: number;
  score: number;
  kills: number;
  deaths: number;
  /** They follow the player from proxy to proxy and from match to match. */
  readonly strikes: Offence[];
  /** Its chat and map marks reach nobody. */
  muted: boolean;
}

function seatKey({ proxy, session }: Seat): string {
  return `${proxy}/${session}`;
}

/** Who is in the match, on which team, and through which connection. */
export class Roster {
  readonly players = new Map<number, Player>();
  private readonly byKey = new Map<string, Player>();
  private readonly bySeat = new Map<string, Player>();
  private readonly parties = new Map<string, { readonly number: number; readonly team: number; members: number }>();
  private readonly teamSizes: { people: number; all: number }[];
  private readonly game: Game;
  private lastAvatar = 0;

  constructor(game: Game) {
    this.game = game;
    const teams = game.settings.rules === "battle" ? game.settings.teams : 1;
    this.teamSizes = Array.from({ length: teams }, () => ({ people: 0, all: 0 }));
  }

  withKey(key: string): Player | undefined {
    return this.byKey.get(key);
  }

  at(seat: Seat): Player | undefined {
    return this.bySeat.get(seatKey(seat));
  }

  add({ key, name, className, bot, party: partyCode, team: wanted }: Join): Player {
    const avatar = ++this.lastAvatar;
    let party = this.parties.get(partyCode);
    const team = party?.team ?? (wanted !== undefined && wanted < this.teamSizes.length ? wanted : this.smallestTeam());
    if (partyCode !== "") {
      party ??= { number: avatar, team, members: 0 };
      party.members++;
      this.parties.set(partyCode, party);
    }
    const { x, y } = spawnPlace(this.game, avatar, team, 0);
    const player: Player = {
      avatar,
      key,
      partyCode,
      profile: { name, team, className, bot, party: party?.number ?? 0 },
      tenure: 0,
      region: this.game.regions.at(x, y),
      seat: undefined,
      awaySinceMs: 0,
      score: 0,
      kills: 0,
      deaths: 0,
      strikes: [],
      muted: false,
    };
    this.players.set(avatar, player);
    this.byKey.set(key, player);
    this.count(player, 1);
    return player;
  }

  seat(player: Player, seat: Seat | undefined): void {
    if (player.seat) this.bySeat.delete(seatKey(player.seat));
    player.seat = seat;
    if (seat) this.bySeat.set(seatKey(seat), player);
  }

  remove(player: Player): void {
    this.seat(player, undefined);
    this.players.delete(player.avatar);
    this.byKey.delete(player.key);
    this.count(player, -1);
    const party = this.parties.get(player.partyCode);
    if (party && --party.members === 0) this.parties.delete(player.partyCode);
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
