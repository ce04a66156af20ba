import type { Server } from "node:http";
import { answerErrors, type Logger } from "@nearfield/runtime";
import express from "express";
import type { Registry } from "prom-client";
import type { Phase } from "./proxy.ts";

/** For the operator's own monitoring. It asks for no credential, and can change nothing. */
export function serveAdmin(server: Server, registry: Registry, phase: () => Phase, log: Logger): void {
  const app = express().disable("x-powered-by").disable("etag");
  app.get("/healthz", (_request, response) => void response.type("text").send("ok\n"));
  app.get("/readyz", (_request, response) => {
    response.status(phase() === "ready" ? 200 : 503);
    response.type("text").send(`${phase()}\n`);
  });
  app.get("/metrics", async (_request, response) => {
    response.type(registry.contentType).send(await registry.metrics());
  });
  server.on("request", app.use(answerErrors(log)));
}
