/** Bots that seek what a bad network finds hardest: fights, and dead heats for items. */
import type { Behaviour, BotSetup, Moment } from "@nearfield/bots";
import type { SceneItem, SceneSelf } from "@nearfield/client-core";
import { type BattleState, fighter, tuningOf } from "@nearfield/games/battle";
import { distance, kindOf, WALK_TILES_PER_S } from "@nearfield/rules";
import type { Point } from "@nearfield/world";

const ENGAGE_TILES = 9;
const DETOUR_TILES = 12;
/** Raiders stop this near an item, and set off so as to reach it together, on a beat of the match clock. */
const MARK_TILES = 4;
const BEAT_MS = 1500;
/** How long a forager waits at an item for somebody to race. */
const RIVAL_WAIT_MS = 5000;
/** How long it leaves alone an item that it has run for. */
const SHUN_MS = 6000;
const THINK_MS = 300;
/** Of each team's bots in order of arrival, the first pairs forage. Each pair has its own share of the items. */
const FORAGING_PAIRS = 3;

function nearestTo<Place extends Point>(point: Point, places: readonly Place[]): Place | undefined {
  return places.toSorted((a, b) => distance(a, point) - distance(b, point))[0];
}

class Raider {
  private readonly setup: BotSetup;
  private readonly fight: (moment: Moment) => number;
  private readonly battle: boolean;
  private readonly forages: boolean;
  /** The items that a forager visits, and those of them that are still to come in this round of visits. */
  private readonly share: readonly (Point & { readonly id: number })[];
  private tour: (Point & { readonly id: number })[] = [];
  private readonly side: number;
  private readonly shunnedUntilMs = new Map<number, number>();
  private goal: Point | undefined;
  private waitingSinceMs: number | undefined;
  private dashFor: SceneItem | undefined;

  constructor(setup: BotSetup) {
    const { game, index, random } = setup;
    const pair = Math.floor(index / (2 * Math.max(1, game.map.bases.length)));
    this.setup = setup;
    this.fight = fighter(setup);
    this.battle = game.settings.rules === "battle";
    this.forages = !this.battle || pair < FORAGING_PAIRS;
    this.share = game.items
      .map(({ x, y }, id) => ({ id, x, y }))
      .filter(({ id }) => (id + pair) % FORAGING_PAIRS === 0);
    this.side = random() < 0.5 ? 0 : 1;
  }

  think(moment: Moment): number {
    const { scene, self } = moment;
    const me = self.avatar;
    if (this.dashFor) return this.dash(this.dashFor, moment);
    const enemies = this.battle ? scene.avatars.filter((other) => other.team !== me.team && other.alive) : [];
    const enemy = nearestTo(me, enemies);
    if (!me.alive || (enemy && distance(enemy, me) <= ENGAGE_TILES && this.setup.game.walls.inSight(me, enemy))) {
      this.goal = undefined;
      if (!me.alive) this.tour = [];
      return this.fight(moment);
    }
    const wanted = scene.items.filter((item) => this.wants(item, moment));
    const item = nearestTo(me, wanted);
    if (item && distance(item, me) <= DETOUR_TILES) return this.approach(item, moment);
    const place = this.forages ? this.nextVisit(me) : (enemy ?? this.frontOf(me.team));
    if (place && distance(place, me) > MARK_TILES) this.walkTo(place, moment);
    return THINK_MS;
  }

  private wants({ id, kind, team, pending }: SceneItem, { self, nowMs }: Moment): boolean {
    if (pending || nowMs < (this.shunnedUntilMs.get(id) ?? 0)) return false;
    if (kind === "potion") return (self as SceneSelf<BattleState>).potions < tuningOf(this.setup.game).potionLimit;
    return team !== self.avatar.team;
  }

  /** Each visit leads to the nearest item that is left, so both of a pair take the same way. */
  private nextVisit(me: Point): Point | undefined {
    const [next = me] = this.tour;
    if (distance(next, me) > DETOUR_TILES) return next;
    const left = this.tour.length > 1 ? this.tour.slice(1) : this.share;
    this.tour = left.toSorted((a, b) => distance(a, next) - distance(b, next));
    return this.tour[0];
  }

  /** The item nearest to halfway to one of the two nearest enemy bases, whose raiders make for the same. */
  private frontOf(team: number): Point | undefined {
    const { map, items } = this.setup.game;
    const home = map.bases[team];
    if (!home) return undefined;
    const enemies = map.bases.filter((base) => base !== home).sort((a, b) => distance(a, home) - distance(b, home));
    const enemy = enemies[this.side] ?? enemies[0] ?? home;
    return nearestTo({ x: (home.x + enemy.x) / 2, y: (home.y + enemy.y) / 2 }, items);
  }

  private approach(item: SceneItem, moment: Moment): number {
    const { game, controls } = this.setup;
    const { scene, self, nowMs, matchMs } = moment;
    const isOnMark = (at: Point): boolean => distance(at, item) <= MARK_TILES && game.walls.inSight(at, item);
    if (!isOnMark(self.avatar)) {
      this.waitingSinceMs = undefined;
      this.walkTo(item, moment);
      return THINK_MS;
    }
    controls.steer(undefined, nowMs);
    this.waitingSinceMs ??= nowMs;
    const rivalled = scene.avatars.some((other) => other.id !== self.avatar.id && other.alive && isOnMark(other));
    if (this.forages && !rivalled && nowMs < this.waitingSinceMs + RIVAL_WAIT_MS) return THINK_MS;
    const runMs = (Math.max(0, distance(self.avatar, item) - kindOf(game, item).reachTiles) / WALK_TILES_PER_S) * 1000;
    this.dashFor = item;
    return BEAT_MS - ((matchMs + runMs) % BEAT_MS);
  }

  private dash(item: SceneItem, moment: Moment): number {
    this.shunnedUntilMs.set(item.id, moment.nowMs + SHUN_MS);
    this.dashFor = this.waitingSinceMs = undefined;
    this.walkTo(item, moment);
    return (distance(moment.self.avatar, item) / WALK_TILES_PER_S) * 1000;
  }

  private walkTo(place: Point, { self, nowMs }: Moment): void {
    const onTheWay = this.goal && distance(this.goal, place) === 0 && self.route.length > 0;
    if (!onTheWay) this.setup.controls.walkTo(place.x, place.y, nowMs);
    this.goal = place;
  }
}

/** Most raiders go where they will meet the enemy, and some tour the items in pairs. All race for what they pass. */
export const raider: Behaviour = (setup) => {
  const mind = new Raider(setup);
  return (moment) => mind.think(moment);
};
