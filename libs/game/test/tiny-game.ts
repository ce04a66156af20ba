/** The least game that has a weapon, an ability and an item, for the cores' own tests. */
import { type Address, type Codec, type Core, decodeAll, encode } from "@nearfield/protocol";
import { buildGame } from "@nearfield/rules";
import { defineGame, int } from "../src/index.ts";

const poke = defineGame({
  name: "poke",
  state: { lives: int },
  rules: () => ({
    spawn: () => ({ lives: 2 }),
    classes: {
      poker: {
        weapon: {
          name: "finger",
          cooldownMs: 400,
          rangeTiles: 1,
          hitRadiusTiles: 1,
          points: 1,
          hit: ({ lives }) => ({ state: { lives: lives - 1 }, damage: 1, fatal: lives <= 1 }),
        },
      },
    },
    abilities: {
      rest: { mayUse: ({ lives }) => lives < 2, apply: () => ({ lives: 2 }) },
      wave: { mayUse: () => true, apply: (state) => state },
    },
    items: { coin: { places: () => [{ x: 5.5, y: 2.5 }], reachTiles: 1, returnMs: 1000, points: 7 } },
    spawning: {
      places: () => [
        { x: 3.5, y: 2.5 },
        { x: 5, y: 2.5 },
      ],
      respawnMs: 1000,
    },
    killPoints: 10,
  }),
});

export function tinyGame(settings = {}) {
  const mapText = `format: 1\nmap\n${`${".".repeat(16)}\n`.repeat(16)}`;
  return buildGame({ mapName: "tiny", mapText, settings: { rules: "poke", servers: 1, ...settings } }, () => poke);
}

/** A core by itself. `heard` is what it has sent on the connections that `codecOf` can read. */
export function harness(
  core: Core,
  codecOf: (to: Address) => Codec<object> | undefined,
  answer = (_to, _message) => {},
) {
  const rig = {
    nowMs: 0,
    heard: [],
    closed: [],
    tell(from: Address, codec, message) {
      core.receive(from, encode(codec, message), rig.nowMs);
    },
    run(ms: number) {
      for (const endMs = rig.nowMs + ms; rig.nowMs < endMs; rig.nowMs += 10) {
        for (const output of core.poll(rig.nowMs)) {
          if (output.kind === "close") rig.closed.push(output.to);
          const codec = output.kind === "send" && codecOf(output.to);
          for (const message of codec ? decodeAll(codec, output.bytes) : []) {
            rig.heard.push({ ...message, to: output.to });
            answer(output.to, message);
          }
        }
      }
    },
    said: (type: string) => rig.heard.filter((message) => message.type === type),
  };
  return rig;
}
