/** What a browser asks of the world: the page, and where to connect. */
import { extname, join, sep } from "node:path";
import type { WorldListing } from "@nearfield/driver";
import type { GameSpec } from "@nearfield/rules";
import compression from "compression";
import express, { type Router } from "express";
import type { SignedCard } from "./core-room.ts";

export function listing(world: string, spec: GameSpec, proxies: () => SignedCard[]): Router {
  return express.Router().get("/world.json", compression(), (request, response) => {
    response.set("Cache-Control", "no-cache").json({
      id: world,
      spec,
      proxies: proxies().map(({ id, name, url, port }) => ({
        id,
        name,
        url: url ?? (port === undefined ? undefined : `http://${request.hostname}:${port}`),
      })),
    } satisfies WorldListing);
  });
}

export function site(pageFolder: string): Router {
  const routes = express.Router();
  routes.use(compression());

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
