import type { Invariant } from "./invariant.ts";

/** No server blames a proxy that runs as it was shipped, whatever the network, its clients or other proxies do. */
export const honestNotBlamed: Invariant = (stage, { fail }) => {
  const check = (): void => {
    for (const { proxy, offence } of stage.match.core.blames) {
      if (!stage.rogueProxies.has(proxy)) fail(`proxy ${proxy}`, `is honest, and was blamed for a false ${offence}`);
    }
  };
  return { check, finish: check };
};
