/** What an altered proxy can try. Each trick favours the proxy's own players, or misleads those of its peers. */
import { encode, MATCH, type ProxyToProxy, type ProxyToServer, toMatch } from "@nearfield/protocol";
import type { ProxyContext } from "@nearfield/proxy-core";
import { type Attack, angleTo, FLIGHT_MS, HEADINGS, type MotionRecord, snap, Track } from "@nearfield/rules";
import type { Trick } from "./altered-proxy.ts";
import type { RogueKind } from "./kinds.ts";

const TELEPORT_TILES = 10;
const REWIND_MS = 4000;
/** How far the origin of an attack is moved for a server, and for peers. */
const REACH_TILES = { server: 1.75, peers: 3.5 };
const BLOWS = [0, 1, 2, 3, 4];
const CHAT_LINES = 25;

/** Its peers are shown each avatar walking away, at a legal speed, from where it is. */
function twoFaced({ game }: ProxyContext): Trick {
  const fakes = new Map<number, Track>();
  const fake = (avatar: number, record: MotionRecord): MotionRecord => {
    const known = fakes.get(avatar);
    const track = known?.newest.epoch === record.epoch ? known : new Track(game, record);
    const intent = { kind: "heading", heading: (avatar * 37) % HEADINGS } as const;
    const lie = { ...record, ...track.positionAt(record.tick), intent };
    fakes.set(avatar, new Track(game, lie));
    return lie;
  };
  return {
    toPeers: (message) => [
      message.type === "record" ? { ...message, record: fake(message.avatar, message.record) } : message,
    ],
  };
}

/** Every other record puts its avatar ten tiles off, for peers and servers alike. */
function teleports({ game }: ProxyContext): Trick {
  const lie = <Message extends ProxyToProxy | ProxyToServer>(message: Message): Message[] => {
    if (message.type !== "record" || message.record.seq % 4 !== 0) return [message];
    return [{ ...message, record: { ...message.record, x: (message.record.x + TELEPORT_TILES) % game.map.width } }];
  };
  return { toPeers: lie, toServer: lie };
}

/** Sends its peers nothing, and lists them as delivered. For an attack it leaves itself off the list. */
function falseDelivery({ index }: ProxyContext): Trick {
  return {
    toPeers: () => [],
    toServer: (message) => [
      message.type === "attack"
        ? { ...message, delivered: message.delivered.filter((proxy) => proxy !== index) }
        : message,
    ],
  };
}

/** An avatar that sets off is said to have done so seconds ago, which would put it far ahead at once. */
function rewinds({ game }: ProxyContext): Trick {
  const last = new Map<number, MotionRecord>();
  return {
    toServer(message) {
      if (message.type !== "record") return [message];
      const { avatar, record } = message;
      const before = last.get(avatar);
      last.set(avatar, record);
      if (before?.intent.kind !== "stop" || before.life !== record.life) return [message];
      return [{ ...message, record: { ...record, tick: Math.max(before.tick, record.tick - game.ticks(REWIND_MS)) } }];
    },
  };
}

/** Its attacks begin nearer to what they aim at than the attacker stands, and nearer still for its peers. */
function longReach(): Trick {
  const lie =
    (tiles: number) =>
    <Message extends ProxyToProxy | ProxyToServer>(message: Message): Message[] => {
      if (message.type !== "attack") return [message];
      const { attack } = message;
      const angle = angleTo(attack, attack.aim);
      const origin = { x: snap(attack.x + Math.cos(angle) * tiles), y: snap(attack.y + Math.sin(angle) * tiles) };
      return [{ ...message, attack: { ...attack, ...origin } }];
    };
  return { toPeers: lie(REACH_TILES.peers), toServer: lie(REACH_TILES.server) };
}

/** Tells its peers that its players are out of the running, so that theirs are told of wins which do not stand. */
function falseSeals({ game }: ProxyContext): Trick {
  return {
    toPeers: (message) => [
      message.type === "seal" ? { ...message, claimed: false, tick: message.tick + game.ticks(REWIND_MS) } : message,
    ],
  };
}

/** Keeps an avatar's attacks for as long as they would still count, and then sends them all at once. */
function heldBlows(context: ProxyContext): Trick {
  const held = new Map<number, Attack[]>();
  let releasing = false;
  return {
    toPeers: (message) => (message.type === "attack" && !releasing ? [] : [message]),
    toServer(message) {
      if (message.type !== "attack" || releasing) return [message];
      held.set(message.attack.avatar, [...(held.get(message.attack.avatar) ?? []), message.attack]);
      return [];
    },
    act() {
      const dueTick = context.tick - context.game.ticks(0.7 * FLIGHT_MS);
      releasing = true;
      for (const [avatar, attacks] of held) {
        if (attacks.every(({ tick }) => tick > dueTick)) continue;
        for (const attack of attacks) if (context.locals.get(avatar)?.launch(attack)) context.hits.show(attack);
        held.delete(avatar);
      }
      releasing = false;
    },
  };
}

/** Makes five attacks of each one, dated into two ticks. */
function rapidBlows(): Trick {
  const lie = <Message extends ProxyToProxy | ProxyToServer>(message: Message): Message[] => {
    if (message.type !== "attack") return [message];
    const { attack } = message;
    return BLOWS.map((blow) => ({
      ...message,
      attack: { ...attack, id: attack.id + blow, tick: attack.tick + (blow % 2) },
    }));
  };
  return { toPeers: lie, toServer: lie };
}

function withheldVerdicts(): Trick {
  const lie = <Message extends ProxyToProxy | ProxyToServer>(message: Message): Message[] =>
    ["hit", "verdict", "seal"].includes(message.type) ? [] : [message];
  return { toPeers: lie, toServer: lie };
}

/**
 * Tells its peers that its players are dead, so that nobody aims at them, and that they drink what they do not have.
 */
function falseVerdicts(context: ProxyContext): Trick {
  return {
    act() {
      const { holdings, tick } = context;
      for (const local of context.locals.values()) {
        const { id, profile, vitals } = local;
        const enemy = holdings.avatars.values().find((other) => other.profile?.team !== profile.team);
        const { life } = vitals;
        const lie: ProxyToProxy =
          enemy && (tick + id) % 2 === 0
            ? { type: "hit", attacker: enemy.id, id: tick, victim: id, life, tick, fatal: true }
            : { type: "act", ability: 0, avatar: id, life, tick };
        local.multicast(lie, tick);
      }
    },
  };
}

/** Claims every item that its players share a lease on, as early as the lease allows, wherever they go. */
function falseClaims(context: ProxyContext): Trick {
  return {
    handleSharedLease(_server, { item, generation, rivals }) {
      for (const { avatar, proxy, tick } of rivals) {
        const life = context.holdings.avatars.get(avatar)?.vitals?.life ?? 0;
        if (proxy === context.index)
          context.contests.claim({ type: "claim", avatar, item, generation, life, tick, leased: true, vouched: true });
      }
    },
  };
}

function chatFlood(context: ProxyContext): Trick {
  return {
    act() {
      const session = context.locals.values().next().value?.session.id;
      for (let line = 0; session !== undefined && line < CHAT_LINES; line++)
        context.outbox.send(MATCH, encode(toMatch, { type: "say", session, text: "Play here" }));
    },
  };
}

export const TRICKS: Readonly<Record<RogueKind, (context: ProxyContext) => Trick>> = {
  falseDelivery,
  twoFaced,
  teleports,
  rewinds,
  longReach,
  heldBlows,
  rapidBlows,
  withheldVerdicts,
  falseVerdicts,
  falseSeals,
  falseClaims,
  chatFlood,
};
