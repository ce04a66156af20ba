/** Reads a world's census from inside its network, as the operator page does. */
import type { CensusView } from "@nearfield/control/admin-view";
import { serve } from "../rig/rig.ts";

const reader = {
  async census(worldUrl: string, token: string): Promise<CensusView> {
    const response = await fetch(`${worldUrl}/api/admin/census`, { headers: { authorization: `Bearer ${token}` } });
    if (!response.ok) throw new Error(`the world answered ${response.status} when asked for its census`);
    return (await response.json()) as CensusView;
  },
};
export type Reader = typeof reader;

serve(reader);
