format: 1
name: failover
description: A cluster whose servers, match room, store and proxies keep dying under a battle, on a lossy network.
map: meadow
players: 36
warmupSeconds: 6
seconds: 40
quietSeconds: 16
settings:
  servers: 3
network:
  lastMileMs: 10
  jitterMs: 10
  loss: 0.02
  driftPpm: 500
faults:
  roomCrashesPerMinute: 15
  storeOutagesPerMinute: 3
  proxyCrashesPerMinute: 4
  departuresPerMinute: 10
