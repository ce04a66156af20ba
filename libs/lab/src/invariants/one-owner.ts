import { ownerAt } from "@nearfield/rules";
import type { Invariant } from "./invariant.ts";

/** No entity has two owners. An avatar has none while it is handed over; `avatars-kept` sees that it arrives. */
export const oneOwner: Invariant = (stage, { fail }) => {
  const { game } = stage;
  const itemOwners = game.items.map(({ x, y }) => ownerAt(game, x, y));
  return {
    check({ owned }) {
      const { servers } = stage;
      let items = 0;
      for (const [server, { core, down }] of servers.entries()) {
        for (const body of down ? [] : core.avatars) {
          const rival = owned.get(body.id);
          if (rival !== body) fail(`avatar ${body.id}`, `is owned by servers ${server} and ${rival?.owner}`);
        }
        items += core.items.size;
      }
      // Items never change owner, so the full search is needed only when the count is wrong. Replicas
      // all hold every item, and `items-kept` sees that only one gives it away.
      if (items === itemOwners.length || game.settings.topology === "replicated") return;
      for (const [item, owner] of itemOwners.entries()) {
        const owners = servers.flatMap(({ core }, server) => (core.items.has(item) ? [server] : []));
        if (owners.length !== 1) fail(`item ${item}`, `of server ${owner} is owned by servers [${owners}]`);
      }
    },
  };
};
