format: 1
name: figure-2
description: The example of Aggarwal et al., section 2. Each of its four moves is made in a fresh world.
workload: figure-2
players: 12
warmupSeconds: 8
seconds: 5
settings:
  # As in the paper, a proxy holds only the regions that its players stand in.
  marginTiles: 0
  servers: 3
  # S1 owns regions 1 and 2; S2 owns 4, 5, 7 and 8; S3 owns 3, 6 and 9. Here servers count from 0.
  owners: [0, 0, 2, 1, 1, 2, 1, 1, 2]
network:
  # P1 to P4. The paper says only that they are far apart.
  proxySites: [London, California, Frankfurt, Tokyo]
