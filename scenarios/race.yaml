format: 1
name: race
description: Pairs at 20 ms and 200 ms from the server reach one item in the same tick, or one tick apart.
workload: race
# Of each kind. They set the length of the run.
trials: 1000
players: 80
settings:
  servers: 1
network:
  # With the last mile, the round trips to the server are 20 ms and 200 ms.
  lastMileMs: 10
  matrix:
    sites: [Server, Near, Far]
    roundTripsMs:
      - [0, 10, 190]
      - [10, 0, 190]
      - [190, 190, 0]
  proxySites: [Near, Far]
