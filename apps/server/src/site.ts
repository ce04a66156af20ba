/** What a browser asks of the world: the page, and where to connect. */
import { randomUUID } from "node:crypto";
import { extname, join, sep } from "node:path";
import { type ProxyCard, urlOf } from "@nearfield/driver";
import type { GameSpec } from "@nearfield/rules";
import compression from "compression";
import express, { type Router } from "express";

export function site(pageFolder: string, spec: GameSpec, proxies: () => ProxyCard[]): Router {
  const id = randomUUID();
  const routes = express.Router();
  routes.use(compression());

  routes.get("/world.json", (request, response) => {
    response.set("Cache-Control", "no-cache").json({
      id,
      spec,
      proxies: proxies().map(({ id, name, host, port }) => ({
        id,
        name,
        url: host === undefined ? `http://${request.hostname}:${port}` : urlOf(host, port),
      })),
    });
  });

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
