import { messagesInPacket, proxyToClient } from "@nearfield/protocol";
import { expect, onTestFinished, test } from "vitest";
import { launchBrowser, openPage, play } from "./browser.ts";
import { startWorld } from "./world.ts";

test("a WebSocket's join that arrives after the move to WebRTC does not put the player out", async () => {
  const [browser, world] = await Promise.all([launchBrowser(), startWorld("--map", "duel", "--proxies", "1")]);
  onTestFinished(async () => void (await Promise.all([browser.close(), world.stop()])));
  const page = await openPage(browser, "about:blank");
  const heldJoin = Promise.withResolvers<() => void>();
  const refused = Promise.withResolvers<void>();
  await page.routeWebSocket(/\/ws$/, (socket) => {
    const proxy = socket.connectToServer();
    socket.onMessage((packet) => heldJoin.resolve(() => proxy.send(packet)));
    proxy.onMessage((packet) => {
      if (messagesInPacket(proxyToClient, packet).some(({ type }) => type === "refused")) refused.resolve();
    });
    socket.onClose(() => {});
  });
  await page.route("**/rtc", (route) => heldJoin.promise.then(() => route.continue()));
  await page.goto(world.url);
  await play(page, "Late");
  const avatar = (): Promise<number | undefined> => page.evaluate("nearfield.scene()?.self?.avatar.id");
  const before = await avatar();

  (await heldJoin.promise)();
  await refused.promise;
  expect(await page.evaluate("nearfield.transport")).toBe("webrtc");
  expect(await avatar()).toBe(before);
  expect(await page.getByRole("status").innerText()).toBe("");
});
