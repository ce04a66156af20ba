import { readFileSync } from "node:fs";
import { arch, cpus, release, totalmem } from "node:os";

export function describeMachine(): string {
  const tcp = readFileSync("/proc/sys/net/ipv4/tcp_congestion_control", "utf8").trim();
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${cpus().length} × ${cpus()[0]?.model} (${arch()}), ${memory}, Linux ${release()}, TCP ${tcp}, Node ${process.version}`;
}
