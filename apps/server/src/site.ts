/** What a browser asks of the world: the page, and where to connect. */
import { extname, join, sep } from "node:path";
import { GAME_SCRIPT_PATH, type ListedProxy, type ProxyDistances, type WorldListing } from "@nearfield/control";
import { PROTOCOL_VERSION } from "@nearfield/protocol";
import compression from "compression";
import express, { type Request, type Router } from "express";
import type { SignedCard } from "./core-room.ts";
import type { ProxyLine } from "./proxy-line.ts";

/** As the caller of `request` can reach them. */
export function listedFor(request: Request, cards: readonly SignedCard[]): ListedProxy[] {
  return cards.map(({ id, name, url, port }) => ({
    id,
    name,
    url: url ?? (port === undefined ? undefined : `http://${request.hostname}:${port}`),
  }));
}

export function distancesOf({ card, census: { newest } }: ProxyLine): ProxyDistances {
  const peers = newest?.peers.filter(({ live }) => live) ?? [];
  return {
    proxy: card.id,
    worldMs: newest && Math.round(newest.matchRoundTripMs),
    peersMs: Object.fromEntries(peers.map(({ proxy, roundTripMs }) => [proxy, Math.round(roundTripMs)])),
  };
}

export function listing(
  world: Omit<WorldListing, "protocol" | "proxies" | "distances">,
  proxies: () => SignedCard[],
  distances: () => ProxyDistances[],
): Router {
  return express.Router().get("/world.json", compression(), (request, response) => {
    const listed: WorldListing = {
      protocol: PROTOCOL_VERSION,
      ...world,
      proxies: listedFor(request, proxies()),
      distances: distances(),
    };
    response.set("Cache-Control", "no-cache").json(listed);
  });
}

export function site(pageFolder: string, gameScript?: string): Router {
  const routes = express.Router();
  routes.get("/ping", (_request, response) => void response.set("Cache-Control", "no-store").sendStatus(204));
  routes.use(compression());

  if (gameScript !== undefined) {
    routes.get(GAME_SCRIPT_PATH, (_request, response) => {
      response.set("Cache-Control", "no-cache").type("js").send(gameScript);
    });
  }

  // Vite names each asset by its content, so those never change.
  const assets = join(pageFolder, "assets") + sep;
  routes.use(
    express.static(pageFolder, {
      setHeaders: (response, path) =>
        response.set("Cache-Control", path.startsWith(assets) ? "public, max-age=31536000, immutable" : "no-cache"),
    }),
  );

  routes.get("/{*path}", (request, response, next) => {
    if (extname(request.path) !== "") next();
    else response.set("Cache-Control", "no-cache").sendFile("index.html", { root: pageFolder });
  });
  return routes;
}
