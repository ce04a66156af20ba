export * from "./dial.ts";
export * from "./join-world.ts";
export * from "./ticket-cache.ts";
