/** `nearfield/game`: all that a game is written against. */
export * from "@nearfield/game";
