/** The admin API of a world that a test started. */
import type { AdminView } from "@nearfield/control/admin-view";
import type { World } from "./world.ts";

export function adminOf(world: World) {
  const { adminUrl, adminToken } = JSON.parse(world.stdout()) as { adminUrl: string; adminToken: string };
  const request = (path: string, body?: unknown): Promise<Response> =>
    fetch(`${world.url}/api/admin/${path}`, {
      headers: { Authorization: `Bearer ${adminToken}` },
      ...(body === undefined ? {} : { method: "PUT", body: typeof body === "string" ? body : JSON.stringify(body) }),
    });
  const view = async (path: string, body?: unknown): Promise<AdminView> => {
    const response = await request(path, body);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as AdminView;
  };
  return {
    url: adminUrl,
    token: adminToken,
    request,
    state: () => view("state"),
    put: (what: "mode" | "network", body: object) => view(what, body),
  };
}
