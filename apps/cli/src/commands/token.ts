import { Keyring } from "@nearfield/server/keyring";
import Table from "cli-table3";
import { Command } from "commander";
import { stateOption } from "../world-flags.ts";

interface TokenOptions {
  readonly state: string;
  readonly json?: boolean;
  readonly renew?: boolean;
  readonly url?: string;
}

export function tokenCommand(): Command {
  const token = new Command("token").description("issue, list and revoke a world's tokens");
  const verb = (usage: string, description: string): Command =>
    token.command(usage).description(description).addOption(stateOption()).option("--json", "print one JSON value");

  verb("issue <name>", "print a token for a new proxy, which players see under this name")
    .option("--url <url>", "vouch for its publicUrl, which a CDN or a load balancer answers")
    .action(async (name: string, { state, json, url }: TokenOptions) => {
      const issued = await (await Keyring.open(state)).issue(name, url);
      console.log(json ? JSON.stringify(issued) : issued.token);
    });

  verb("list", "list the proxies that were given a token").action(async ({ state, json }: TokenOptions) => {
    const proxies = (await Keyring.open(state)).proxies.map(({ serial, vouched, ...entry }) => ({
      ...entry,
      url: vouched?.url ?? undefined,
    }));
    const table = new Table({
      head: ["Id", "Name", "Issued", "Revoked", "Vouched URL"],
      style: { head: [], border: [], compact: true },
    });
    table.push(...proxies.map(({ id, name, issued, revoked, url }) => [id, name, issued, revoked ?? "", url ?? ""]));
    console.log(json ? JSON.stringify({ proxies }) : table.toString());
  });

  verb("vouch <name> <url>", "list a proxy at this publicUrl, wherever it leads; also while the server runs").action(
    async (name: string, given: string, { state, json }: TokenOptions) => {
      const url = await (await Keyring.open(state)).vouch(name, given);
      console.log(json ? JSON.stringify({ name, url }) : `${name} is listed at ${url} while that is its publicUrl.`);
    },
  );

  verb("unvouch <name>", "list a proxy's publicUrl only if it leads to the proxy's own address").action(
    async (name: string, { state, json }: TokenOptions) => {
      const url = await (await Keyring.open(state)).vouch(name, null);
      console.log(json ? JSON.stringify({ name, url }) : `No URL of ${name} is vouched for.`);
    },
  );

  verb("revoke <name>", "put a proxy out, also while the server runs").action(
    async (name: string, { state, json }: TokenOptions) => {
      await (await Keyring.open(state)).revoke(name);
      console.log(json ? JSON.stringify({ revoked: name }) : `Revoked the token of ${name}.`);
    },
  );

  verb("admin", "print the token for /admin#token=TOKEN")
    .option("--renew", "make a new one, and end the old one")
    .action(async ({ state, json, renew }: TokenOptions) => {
      const keyring = await Keyring.open(state);
      if (renew) await keyring.renewAdminToken();
      const admin = await keyring.adminToken();
      console.log(json ? JSON.stringify({ token: admin }) : admin);
    });
  return token;
}
