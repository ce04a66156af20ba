/** A forecast's numbers and names, as its tables and figures say them. */
import { shown } from "@nearfield/bench";
import type { Capacity, Topology } from "@nearfield/capacity";
import { inViewOf, type Question, type Sizing } from "./answers.ts";

export const whole = (count: number): string => count.toLocaleString("en-GB");
export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
export const kilobytes = (bytes: number): string => shown(bytes / 1000);

export function processesText(topology: Topology, proxies: number, servers: number): string {
  const ofProxies = `${proxies} ${proxies === 1 ? "proxy" : "proxies"}`;
  const ofServers = `${servers} ${servers === 1 ? "server" : "servers"}`;
  return {
    regional: `${ofProxies}, ${ofServers}`,
    replicated: ofProxies,
    "client-server": "1 server",
    "peer-to-peer": "the players alone",
  }[topology];
}

export function limitText(limit: Capacity["limitedBy"]): string {
  return limit ? `${limit.part} ${limit.resource}` : "nothing so far";
}

export function needText(topology: Topology, need: Sizing): string {
  if (!need.met) return `too much ${limitText(need.fullest)}`;
  return processesText(topology, need.proxies, need.servers) + (need.tooMany ? " (*)" : "");
}

export function deploymentText({ proxies, servers }: Question): string {
  return processesText("regional", proxies, servers);
}

export function growthText(question: Question): string {
  return `on a map that grows so that each player sees ${shown(inViewOf(question))} others`;
}
