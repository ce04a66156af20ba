/** A scenario's network, laid over the processes of a real world. */
import { basename } from "node:path";
import type { NetworkView } from "@nearfield/control/admin-view";
import { changeNetwork, conditionsBetween, parseScenario, proxySitesOf, type ScenarioNetwork } from "@nearfield/lab";
import { readScenario, shippedScenarioNames } from "@nearfield/loaders/load-scenario";
import { type Address, addressOf, MATCH } from "@nearfield/protocol";
import type { Routes } from "@nearfield/proxy";
import { PERFECT, type Route } from "@nearfield/runtime";
import { InputError } from "@nearfield/world";

const CLIENT = addressOf("client", 0);
/** Leaves room for a number within the 64 characters of a proxy's name. */
const SITE_NAME_LIMIT = 60;
const NO_NETWORK = parseScenario({
  network: { matrix: { sites: ["This machine"], roundTripsMs: [[0]] }, lastMileMs: 0 },
}).network;

export interface EmulatedNetwork {
  readonly scenario: string | null;
  readonly settings: ScenarioNetwork;
  /** Before the admin's changes. */
  readonly scenarioSettings: ScenarioNetwork;
}

/** The networks that an admin may choose from. A request can name one, and never a file. */
export class NetworkCatalogue {
  readonly names: readonly string[];
  /** The one that the world was started with. */
  readonly first: EmulatedNetwork;

  private constructor(names: readonly string[], first: EmulatedNetwork) {
    this.names = names;
    this.first = first;
  }

  static async open(nameOrFile: string | undefined): Promise<NetworkCatalogue> {
    const shipped = await shippedScenarioNames();
    if (nameOrFile === undefined)
      return new NetworkCatalogue(shipped, { scenario: null, settings: NO_NETWORK, scenarioSettings: NO_NETWORK });
    const settings = (await readScenario(nameOrFile)).network;
    const scenario = shipped.find((name) => name === nameOrFile.toLowerCase()) ?? basename(nameOrFile);
    return new NetworkCatalogue([...new Set([...shipped, scenario])], {
      scenario,
      settings,
      scenarioSettings: settings,
    });
  }

  async take(scenario: string | null, change: object): Promise<EmulatedNetwork> {
    const scenarioSettings = await this.#settingsOf(scenario);
    return { scenario, settings: changeNetwork(scenarioSettings, change), scenarioSettings };
  }

  async #settingsOf(scenario: string | null): Promise<ScenarioNetwork> {
    if (scenario === null) return NO_NETWORK;
    if (scenario === this.first.scenario) return this.first.settings;
    if (this.names.includes(scenario)) return (await readScenario(scenario)).network;
    throw new InputError(`scenario: expected null or one of ${this.names.join(", ")}`);
  }
}

/** Proxies past the last site start over. */
export function siteOf({ settings }: EmulatedNetwork, proxy: number): string {
  const sites = proxySitesOf(settings);
  return sites[proxy % sites.length] as string;
}

/** A proxy is named after its site, where it has one. */
export function proxyNamesOf(network: EmulatedNetwork, count: number): string[] {
  if (network.scenario === null) return Array.from({ length: count }, (_, id) => `Proxy ${id + 1}`);
  const sites = Array.from({ length: count }, (_, id) => siteOf(network, id).slice(0, SITE_NAME_LIMIT));
  return sites.map((site, id) => {
    const earlier = sites.slice(0, id).filter((other) => other === site).length;
    return earlier === 0 ? site : `${site} ${earlier + 1}`;
  });
}

export function routesOf({ settings }: EmulatedNetwork, proxy: number, proxies: number): Routes {
  const self = addressOf("proxy", proxy);
  const routeTo = (far: Address): Route => ({
    outward: conditionsBetween(settings, self, far),
    inward: conditionsBetween(settings, far, self),
  });
  return {
    client: routeTo(CLIENT),
    server: routeTo(MATCH),
    // What comes from a peer has already been held up there.
    peers: Array.from({ length: proxies }, (_, peer) => ({ ...routeTo(addressOf("proxy", peer)), inward: PERFECT })),
  };
}

/** The wire time from a player at one proxy (the row) to a player at another, by the direct route. */
export function directDelaysMs(network: EmulatedNetwork, proxies: number): number[][] {
  return Array.from({ length: proxies }, (_, from) =>
    routesOf(network, from, proxies).peers.map(
      ({ outward }, to) => network.settings.lastMileMs + (from === to ? 0 : outward.delayMs),
    ),
  );
}

export function viewOfNetwork({ scenario, settings }: EmulatedNetwork): NetworkView {
  const { matrix, delayScale, lastMileMs, extraServerMs, jitterMs, loss } = settings;
  const serverSite = settings.serverSite ?? (matrix.sites[0] as string);
  return { scenario, serverSite, credit: matrix.credit, delayScale, lastMileMs, extraServerMs, jitterMs, loss };
}
