/** What the model says of one question, in every topology that it has prices for. */
import {
  type Capacity,
  capacityOf,
  type Demands,
  type Deployment,
  demandsOf,
  type Limits,
  type Model,
  type Need,
  needOf,
  RIVALS,
  type Topology,
  type Use,
  usesOf,
  viewShare,
} from "@nearfield/capacity";
import { MAX_PROXIES } from "@nearfield/control";
import { settingsSchema } from "@nearfield/rules";

const SIZES = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];

export interface Question extends Omit<Deployment, "topology"> {
  /** The map's name, unless the map grows. */
  readonly map: string | undefined;
  readonly players: number;
  readonly limits: Limits;
}

export type Sizing = Need & {
  /** It takes more proxies or servers than one world may have. */
  readonly tooMany: boolean;
};

export interface Answer {
  readonly topology: Topology;
  /** By the question's proxies and servers. */
  readonly holds: Capacity;
  /** What the question's players ask of those. */
  readonly demands: Demands;
  readonly uses: readonly Use[];
  readonly needs: Sizing;
  /** On a map that grows, so that each player sees as many as in the question. */
  readonly growth: readonly { readonly players: number; readonly demands: Demands; readonly needs: Sizing }[];
}

export function inViewOf({ space, players }: Question): number {
  return "inView" in space ? space.inView : (players - 1) * viewShare(space.sideTiles);
}

function answerOf(model: Model, topology: Topology, question: Question): Answer {
  const { players, limits } = question;
  const deployment = { ...question, topology };
  const growing = { ...deployment, space: { inView: inViewOf(question) } };
  const sizingOf = (plan: Deployment, size: number): Sizing => {
    const need = needOf(model, plan, size, limits);
    const allowed =
      need.met && need.proxies <= MAX_PROXIES && settingsSchema.shape.servers.safeParse(need.servers).success;
    return { ...need, tooMany: need.met && !allowed };
  };
  const demands = demandsOf(model, deployment, players);
  return {
    topology,
    holds: capacityOf(model, deployment, limits),
    demands,
    uses: usesOf(demands, limits).filter(({ share }) => share > 0),
    needs: sizingOf(deployment, players),
    growth: SIZES.map((size) => ({
      players: size,
      demands: demandsOf(model, growing, size),
      needs: sizingOf(growing, size),
    })),
  };
}

/** The rivals take the prices of the first model. */
export function answersOf(models: readonly [Model, ...Model[]], question: Question): Answer[] {
  return [
    ...models.map((model) => answerOf(model, model.topology, question)),
    ...RIVALS.map((rival) => answerOf(models[0], rival, question)),
  ];
}
