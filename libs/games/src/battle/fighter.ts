import {
  angleTo,
  type Behaviour,
  type BotSetup,
  distance,
  Legs,
  leastBy,
  type Moment,
  nearest,
  type Point,
  type SceneAvatar,
  type SceneProjectile,
  WALK_TILES_PER_S,
} from "@nearfield/game";
import { type BattleState, type BattleTuning, type ClassName, tuningOf } from "./numbers.ts";

const ENGAGE_TILES = 9;
const KEEP_AWAY_TILES = 4;
/** How often a shooter stands its ground. One that always backed away could never be caught. */
const STAND_SHARE = 0.45;
const FETCH_TILES = 7;
const HURT_SHARE = 0.35;
const DODGE_MS = 350;
const GUARD_MS = 12_000;

/** Which way to step out of an arrow's path, if it is coming at `me`. */
function sidestep(arrow: SceneProjectile, me: SceneAvatar): number | undefined {
  if (arrow.weapon !== "arrow" || arrow.team === me.team) return undefined;
  const tiles = distance(arrow, me);
  const off = angleTo(arrow, me) - arrow.facing;
  const aside = Math.sin(off) * tiles;
  if (Math.cos(off) <= 0 || tiles < 2 || tiles > 9 || Math.abs(aside) > 0.7) return undefined;
  return arrow.facing + (aside < 0 ? -Math.PI / 2 : Math.PI / 2);
}

/** Rokkatan's bot (§6): it takes and guards flags, fights, dodges, fetches and drinks potions, and retreats. */
class Fighter {
  private readonly setup: BotSetup;
  private readonly legs: Legs;
  private readonly tuning: BattleTuning;
  private flag: number | undefined;
  private guardUntilMs: number | undefined;
  private post: Point | undefined;
  private emptySpot: Point | undefined;
  private busyUntilMs = 0;

  constructor(setup: BotSetup) {
    this.setup = setup;
    this.tuning = tuningOf(setup.game);
    this.legs = new Legs(setup.controls);
  }

  think(moment: Moment<BattleState>): number {
    const { game, controls, random } = this.setup;
    const { scene, self, nowMs } = moment;
    const me = self.avatar;
    if (!me.alive || moment.standings.over) {
      this.flag = undefined;
      this.legs.run(moment, undefined);
      return 400;
    }
    const { health } = this.tuning[me.className as ClassName];
    if (self.potions > 0 && me.health <= health - this.tuning.potionHealth) controls.act("drink", nowMs);
    const enemies = scene.avatars.filter(
      (other) => other.team !== me.team && other.alive && !other.shielded && distance(other, me) <= ENGAGE_TILES,
    );
    const closest = nearest(enemies, me);
    const enemy = closest && game.walls.inSight(me, closest) ? closest : undefined;
    if (enemy) this.shoot(moment, enemy);
    if (nowMs >= this.busyUntilMs && !this.dodge(moment)) {
      if (me.health < health * HURT_SHARE && self.potions === 0) this.retreat(moment, closest);
      else if (enemy) this.fight(moment, enemy);
      else if (!this.fetch(moment, FETCH_TILES)) this.occupy(moment);
    }
    return (enemy ? 160 : 350) + random() * 160;
  }

  private shoot({ self, nowMs }: Moment<BattleState>, enemy: SceneAvatar): void {
    const { controls, random } = this.setup;
    const { className } = self.avatar;
    const { rangeTiles, hitRadiusTiles, speedTilesPerS } = this.tuning[className as ClassName];
    const tiles = distance(self.avatar, enemy);
    if (self.cooldownLeftMs > 0 || tiles > rangeTiles + hitRadiusTiles) return;
    const lead =
      className === "archer" && speedTilesPerS > 0 && enemy.moving
        ? (tiles / speedTilesPerS) * WALK_TILES_PER_S * random()
        : 0;
    const miss = (): number => (random() - 0.5) * 0.8;
    controls.attack(
      enemy.x + Math.cos(enemy.facing) * lead + miss(),
      enemy.y + Math.sin(enemy.facing) * lead + miss(),
      nowMs,
    );
  }

  private dodge(moment: Moment<BattleState>): boolean {
    for (const projectile of moment.scene.projectiles) {
      const angle = sidestep(projectile, moment.self.avatar);
      if (angle === undefined || this.setup.random() < 0.4) continue;
      this.run(moment, angle, DODGE_MS);
      return true;
    }
    return false;
  }

  private fight(moment: Moment<BattleState>, enemy: SceneAvatar): void {
    const { random } = this.setup;
    const me = moment.self.avatar;
    const tiles = distance(me, enemy);
    if (me.className === "warrior") {
      if (tiles > 1.6) this.legs.goTo(moment, enemy, Math.max(1, tiles / 2));
      else this.legs.run(moment, undefined);
    } else if (random() < STAND_SHARE) this.run(moment, undefined, 600 + random() * 600);
    else if (tiles < KEEP_AWAY_TILES) this.run(moment, angleTo(enemy, me) + (random() - 0.5), 500);
    else this.run(moment, angleTo(me, enemy) + (random() < 0.5 ? -1.3 : 1.3), 700 + random() * 900);
  }

  private fetch(moment: Moment<BattleState>, withinTiles: number): boolean {
    const { scene, self } = moment;
    const potions = scene.items.filter(({ kind, pending }) => kind === "potion" && !pending);
    const potion = self.potions < this.tuning.potionLimit ? nearest(potions, self.avatar) : undefined;
    if (!potion || distance(potion, self.avatar) > withinTiles) return false;
    this.legs.goTo(moment, potion);
    return true;
  }

  /** Makes for a potion, away from the enemy if there is one. */
  private retreat(moment: Moment<BattleState>, enemy: SceneAvatar | undefined): void {
    const { map } = this.setup.game;
    const me = moment.self.avatar;
    if (!enemy && this.fetch(moment, Number.POSITIVE_INFINITY)) return;
    const spots = map.potions.filter((spot) => spot !== this.emptySpot);
    const spot = leastBy(spots, (place) => distance(me, place) - (enemy ? 0.8 * distance(enemy, place) : 0));
    if (spot && distance(me, spot) < 1) this.emptySpot = spot;
    this.legs.goTo(moment, spot ?? map.bases[me.team] ?? me);
  }

  private occupy(moment: Moment<BattleState>): void {
    const { game, random } = this.setup;
    const { standings, self, nowMs } = moment;
    const me = self.avatar;
    const { flags } = game.map;
    const held = (flag: number): boolean => standings.flags[flag] === me.team;
    if (this.flag !== undefined && held(this.flag)) this.guardUntilMs ??= nowMs + (random() < 0.3 ? GUARD_MS : 0);
    if (this.flag === undefined || nowMs >= (this.guardUntilMs ?? Number.POSITIVE_INFINITY)) {
      const cost = (flag: number): number =>
        (distance(me, flags[flag] as Point) + 20) * (0.3 + random()) * (held(flag) ? 5 : 1);
      this.flag = leastBy([...flags.keys()], cost);
      this.guardUntilMs = this.flag !== undefined && held(this.flag) ? nowMs + GUARD_MS : undefined;
      this.post = undefined;
    }
    const flag = this.flag === undefined ? undefined : flags[this.flag];
    if (!flag || this.flag === undefined) return;
    const angle = random() * 2 * Math.PI;
    this.post ??= { x: flag.x + 2 * Math.cos(angle), y: flag.y + 2 * Math.sin(angle) };
    if (!held(this.flag)) this.legs.goTo(moment, flag);
    else if (distance(me, this.post) > 1.5) this.legs.goTo(moment, this.post);
    else if (self.route.length === 0) this.legs.run(moment, undefined);
  }

  private run(moment: Moment<BattleState>, angle: number | undefined, forMs: number): void {
    this.legs.run(moment, angle);
    this.busyUntilMs = moment.nowMs + forMs;
  }
}

export const fighter: Behaviour = (setup) => {
  const mind = new Fighter(setup);
  return (moment) => mind.think(moment as Moment<BattleState>);
};
