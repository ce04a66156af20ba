/** The admin's HTTP API. The token goes in a header, so no other site can make a browser send it. */
import type { MatchSummary } from "@nearfield/control/admin-view";
import { cellsSchema } from "@nearfield/games";
import { type Authority, MODES, type Mode } from "@nearfield/rules";
import { InputError } from "@nearfield/world";
import compression from "compression";
import express, { type ErrorRequestHandler, type Router } from "express";
import { z } from "zod";
import { bearerOf } from "./bearer.ts";
import type { Census } from "./census.ts";
import type { Keyring } from "./keyring.ts";
import type { Moderation } from "./moderation.ts";

const ModeChange = z.strictObject({ mode: z.enum(MODES), cells: cellsSchema.default({}) });
const NetworkChoice = z.looseObject({ scenario: z.string().max(255).nullable() });
const LONGEST_BAN_MINUTES = 10 * 365 * 24 * 60;
const Sanction = z.discriminatedUnion("action", [
  z.strictObject({ avatar: z.int(), action: z.enum(["mute", "unmute", "kick"]) }),
  z.strictObject({
    avatar: z.int(),
    action: z.literal("ban"),
    minutes: z.number().positive().max(LONGEST_BAN_MINUTES).optional(),
  }),
]);
const Export = z.object({ which: z.enum(["current", "last"]), format: z.enum(["json", "csv"]) });

export type ExportRequest = z.infer<typeof Export>;

/** What the API works. Bad input is an `InputError`, and changes nothing. */
export interface AdminControls {
  view(): MatchSummary;
  setMode(mode: Mode, cells: Partial<Authority>): void;
  /** Only a world on one machine emulates a network and measures its matches. */
  setNetwork?(scenario: string | null, change: object): Promise<void>;
  /** Nothing if there is no such match. */
  export?(request: ExportRequest): { readonly fileName: string; readonly text: string } | undefined;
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

export function adminApi(keyring: Keyring, moderation: Moderation, controls: AdminControls, census: Census): Router {
  const routes = express.Router();
  routes.use(async (request, response, next) => {
    response.set("Cache-Control", "no-store");
    if (await keyring.admitsAdmin(bearerOf(request))) next();
    else response.status(401).set("WWW-Authenticate", "Bearer").json({ error: "This needs the world's admin token." });
  });
  routes.use(express.json({ limit: "4kb", type: () => true }));

  routes.get("/state", (_request, response) => void response.json(controls.view()));
  routes.put("/mode", (request, response) => {
    const { mode, cells } = parse(ModeChange, request.body);
    controls.setMode(mode, cells);
    response.json(controls.view());
  });
  routes.put("/network", async (request, response, next) => {
    if (!controls.setNetwork) return next();
    const { scenario, ...change } = parse(NetworkChoice, request.body);
    await controls.setNetwork(scenario, change);
    response.json(controls.view());
  });
  routes.get("/matches/:which.:format", (request, response, next) => {
    if (!controls.export) return next();
    const file = controls.export(parse(Export, request.params));
    if (file) response.attachment(file.fileName).send(file.text);
    else response.status(404).json({ error: "No match has ended yet." });
  });
  routes.get("/roster", (_request, response) => void response.json(moderation.view()));
  routes.get("/census", compression(), (_request, response) => void response.json(census.view() ?? null));
  routes.post("/sanctions", async (request, response) => {
    const asked = parse(Sanction, request.body);
    if (asked.action === "ban") {
      const removed = await moderation.ban(asked.avatar, asked.minutes);
      return void response.json({ ...moderation.view(), removed });
    }
    moderation.sanction(asked.avatar, asked.action);
    response.json(moderation.view());
  });
  routes.delete("/bans/:id", async (request, response) => {
    await moderation.lift(request.params.id);
    response.json(moderation.view());
  });
  routes.use((_request, response) => void response.status(404).json({ error: "The admin API has no such request." }));
  return routes.use(explainBadInput);
}
