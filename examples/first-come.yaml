format: 1
name: first-come
description: Greedy players at two sites, with contests won by the first claim to arrive.
extension: first-come.ts
behaviour: greedy
map: meadow
players: 12
warmupSeconds: 5
seconds: 60
settings:
  rules: treasure
network:
  matrix: two-sites.csv
  serverSite: Near
schedule:
  - atSeconds: 30
    network: { loss: 0.05 }
