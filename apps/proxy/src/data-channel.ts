import type { RtcChannel } from "@nearfield/rtc";
import type { Connection } from "@nearfield/runtime";

/** Calls `opened` before the first message can arrive. Settles once the channel has opened or failed to. */
export function whenOpen(channel: RtcChannel, opened: (connection: Connection) => void): Promise<boolean> {
  const connection: Connection = { send: (bytes) => void channel.send(bytes), close: () => channel.close() };
  return new Promise((resolve) => {
    channel.onOpen = () => {
      opened(connection);
      resolve(true);
    };
    channel.onMessage = (bytes) => connection.onMessage?.(bytes);
    channel.onClose = (reason) => {
      connection.onClose?.(reason);
      resolve(false);
    };
  });
}
