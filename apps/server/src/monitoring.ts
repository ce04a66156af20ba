/** Health and Prometheus metrics. No label names a player. */
import type { RosterView } from "@nearfield/control/admin-view";
import express, { type Router } from "express";
import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import type { Census } from "./census.ts";
import { censusMetrics } from "./census-metrics.ts";
import type { WorldAdmission } from "./world-admission.ts";

/** Readiness does not wait for a proxy, since a balancer that heeded it would then keep every proxy out. */
export function monitoring(
  roster: () => RosterView,
  ready: () => boolean,
  census: Census,
  admission: () => WorldAdmission | undefined,
): Router {
  const register = new Registry();
  collectDefaultMetrics({ register });
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `nearfield_world_${name}`, help, labelNames, registers: [register] });
  const gauges = {
    proxies: gauge("proxies", "Proxies with a token, by state.", "state"),
    players: gauge("players", "Connected players.", "kind"),
    sockets: gauge("relayed_sockets", "Players whose datagrams pass through the world."),
    strikes: gauge("strikes", "Strikes held by the players in the match."),
    bans: gauge("bans", "Banned sources."),
    overloaded: gauge("overloaded", "1 while a server is out of CPU and newcomers are refused."),
    busy: gauge("busy_ratio", "The share of the last seconds that the busiest server spent at work."),
  };
  const refusals = new Counter({
    name: "nearfield_world_overload_refusals_total",
    help: "Newcomers refused while a server was out of CPU.",
    registers: [register],
  });
  const showCensus = censusMetrics(register);

  const routes = express.Router();
  routes.get("/healthz", (_request, response) => void response.sendStatus(200));
  routes.get("/readyz", (_request, response) => void response.sendStatus(ready() ? 200 : 503));
  routes.get("/metrics", async (_request, response) => {
    const { proxies, players, bans } = roster();
    for (const state of ["listed", "draining", "away"]) {
      gauges.proxies.set({ state }, proxies.filter((proxy) => proxy.state === state).length);
    }
    const connected = players.filter(({ proxy }) => proxy !== null);
    gauges.players.set({ kind: "person" }, connected.filter(({ bot }) => !bot).length);
    gauges.players.set({ kind: "bot" }, connected.filter(({ bot }) => bot).length);
    gauges.sockets.set(proxies.reduce((sum, { relayedSockets }) => sum + relayedSockets, 0));
    gauges.strikes.set(players.reduce((sum, { strikes }) => sum + strikes.length, 0));
    gauges.bans.set(bans.length);
    gauges.overloaded.set(Number(admission()?.limit.overloaded ?? false));
    gauges.busy.set(admission()?.limit.busy ?? 0);
    refusals.reset();
    refusals.inc(admission()?.refusals ?? 0);
    showCensus(census.view());
    response.type(register.contentType).send(await register.metrics());
  });
  return routes;
}
