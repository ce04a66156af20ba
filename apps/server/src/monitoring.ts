/** Health and Prometheus metrics. No label names a player. */
import type { RosterView } from "@nearfield/driver/admin-view";
import express, { type Router } from "express";
import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import type { Census } from "./census.ts";
import { censusMetrics } from "./census-metrics.ts";

/** Readiness does not wait for a proxy, since a balancer that heeded it would then keep every proxy out. */
export function monitoring(roster: () => RosterView, ready: () => boolean, census: Census): Router {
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
  };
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
    showCensus(census.view());
    response.type(register.contentType).send(await register.metrics());
  });
  return routes;
}
