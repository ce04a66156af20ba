/** `nearfield/game` for the script of a user's game. A game is plain data and functions, so this copy shares nothing with the page's. */
export * from "@nearfield/game";
