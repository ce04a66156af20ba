/** The admin's HTTP API. The token goes in a header, so no other site can make a browser send it. */
import type { AdminView } from "@nearfield/driver/admin-view";
import { type Authority, authoritySchema, MODES, type Mode } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import express, { type ErrorRequestHandler, type Router } from "express";
import { z } from "zod";
import { bearerCheck } from "./bearer.ts";

const ModeChange = z.strictObject({ mode: z.enum(MODES), cells: authoritySchema.partial().default({}) });
const NetworkChoice = z.looseObject({ scenario: z.string().max(255).nullable() });
const Export = z.object({ which: z.enum(["current", "last"]), format: z.enum(["json", "csv"]) });

export type ExportRequest = z.infer<typeof Export>;

/** What the API works. Bad input is an `InputError`, and changes nothing. */
export interface AdminControls {
  view(): AdminView;
  setMode(mode: Mode, cells: Partial<Authority>): void;
  setNetwork(scenario: string | null, change: object): Promise<void>;
  /** Nothing if there is no such match. */
  export(request: ExportRequest): { readonly fileName: string; readonly text: string } | undefined;
}

function parse<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new InputError(
    result.error.issues.map(({ path, message }) => `${path.join(".") || "body"}: ${message}`).join("; "),
  );
}

const explainBadInput: ErrorRequestHandler = (error, _request, response, next) => {
  if (error instanceof InputError || error.expose) response.status(error.status ?? 400).json({ error: error.message });
  else next(error);
};

export function adminApi(token: string, controls: AdminControls): Router {
  const admits = bearerCheck(token);
  const routes = express.Router();
  routes.use((request, response, next) => {
    response.set("Cache-Control", "no-store");
    if (admits(request)) next();
    else response.status(401).set("WWW-Authenticate", "Bearer").json({ error: "This needs the world's admin token." });
  });
  routes.use(express.json({ limit: "4kb", type: () => true }));

  routes.get("/state", (_request, response) => void response.json(controls.view()));
  routes.put("/mode", (request, response) => {
    const { mode, cells } = parse(ModeChange, request.body);
    controls.setMode(mode, cells as Partial<Authority>);
    response.json(controls.view());
  });
  routes.put("/network", async (request, response) => {
    const { scenario, ...change } = parse(NetworkChoice, request.body);
    await controls.setNetwork(scenario, change);
    response.json(controls.view());
  });
  routes.get("/matches/:which.:format", (request, response) => {
    const file = controls.export(parse(Export, request.params));
    if (file) response.attachment(file.fileName).send(file.text);
    else response.status(404).json({ error: "No match has ended yet." });
  });
  routes.use((_request, response) => void response.status(404).json({ error: "The admin API has no such request." }));
  return routes.use(explainBadInput);
}
